/** Bundles the test files named as arguments, and runs them inside the editor on a copy of examples/. */
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { packageFile } from "../../../server/src/packageFiles";
import { editorHost, exampleWorkspace } from "./editor";
import { createProfile, type Suite } from "./host";

async function main(): Promise<void> {
  const suite = await bundleSuite(process.argv.slice(2));
  await editorHost().runSuite(createProfile({ folder: exampleWorkspace() }), suite);
}

/** The editor runs tests only for an extension in development, so they get an empty one beside the installed .vsix. */
async function bundleSuite(files: string[]): Promise<Suite> {
  // Two levels below the root, where the bundles find both mocha and `packageFile`'s files.
  const extension = packageFile(".cache/editor-suite");
  fs.rmSync(extension, { recursive: true, force: true });
  await build({
    entryPoints: [path.join(__dirname, "../suite/index.ts"), ...files],
    outdir: extension,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: ["vscode", "mocha"],
    sourcemap: "inline",
    logLevel: "warning",
  });
  const manifest = { name: "suite", publisher: "test", version: "0.0.0", engines: { vscode: "^1.100.0" } };
  fs.writeFileSync(path.join(extension, "package.json"), JSON.stringify(manifest));
  return { extension, entry: path.join(extension, "index.js") };
}

main().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  },
);
