import { Buffer } from "node:buffer";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { build } from "esbuild";

const ENCODINGS = ["o200k_base", "cl100k_base"];
const RANKS = "node_modules/gpt-tokenizer/data";
const CLAUDE_VOCABULARY = "server/src/text/tokenizers/claude/vocabulary";
const GRAMMARS = ["", "-python", "-typescript", "-tsx"];

const common = { bundle: true, minify: true, outdir: "dist", metafile: true, logLevel: "warning" };
const node = { ...common, platform: "node", target: "node20", mainFields: ["module", "main"] };

/** A vocabulary is large, so it stays a file of its own that is parsed on first use. */
const separateVocabularies = {
  name: "separate-vocabularies",
  setup(builder) {
    builder.onResolve({ filter: /^\.\/vocabulary\// }, (request) => {
      const file = path.basename(request.path);
      fs.copyFileSync(`${CLAUDE_VOCABULARY}/${file}`, `dist/${file}`);
      return { path: `./${file}`, external: true };
    });
  },
};

/** Large parts that few runs need, by how they are imported. Each is a bundle of its own, parsed on first use. */
const SEPARATE = {
  "@pydantic/genai-prices": "./prices.js",
  "./mcpClient": "./mcpClient.js",
  "./keyShapes": "./keyShapes.js",
  "openapi-sampler": "./sampler.js",
  "@decimalturn/toml-patch": "./tomlPatch.js",
  "@vscode/tree-sitter-wasm": "./treeSitter.js",
  "../lsp/main": "./server.js",
  "../../../client/webview/reportDocument": "./reportDocument.js",
};
const separateBundles = {
  name: "separate-bundles",
  setup(builder) {
    for (const [imported, bundle] of Object.entries(SEPARATE)) {
      const filter = new RegExp(`^${imported.replaceAll(".", "\\.")}$`);
      builder.onResolve({ filter }, () => ({ path: bundle, external: true }));
    }
  },
};

/** Every run would parse these: Zod's messages in sixty other languages, and gray-matter's engines, one of them `eval`. */
const withoutUnusedParts = {
  name: "without-unused-parts",
  setup(builder) {
    builder.onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({ contents: "module.exports = {};" }));
    builder.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: "export {};" }));
  },
};

fs.rmSync("dist", { recursive: true, force: true });
fs.mkdirSync("dist");
const bundles = await Promise.all([
  build({
    ...node,
    entryPoints: {
      extension: "client/src/extension.ts",
      cli: "server/src/cli/main.ts",
      countWorker: "server/src/text/tokenizers/countWorker.ts",
      server: "server/src/lsp/main.ts",
      replayWorker: "server/src/lsp/simulation/worker.ts",
      planWorker: "server/src/lsp/plan/worker.ts",
    },
    external: ["vscode"],
    plugins: [separateVocabularies, separateBundles, withoutUnusedParts],
  }),
  build({
    ...node,
    entryPoints: {
      prices: "@pydantic/genai-prices",
      mcpClient: "server/src/capture/mcpClient.ts",
      keyShapes: "server/src/capture/keyShapes.ts",
      action: "integrations/github-action/main.ts",
      sampler: "openapi-sampler",
      tomlPatch: "@decimalturn/toml-patch",
      treeSitter: "@vscode/tree-sitter-wasm",
      reportDocument: "client/webview/reportDocument.tsx",
    },
    plugins: [withoutUnusedParts],
  }),
  build({
    ...common,
    target: "es2022",
    entryPoints: {
      panel: "client/webview/panel.tsx",
      report: "client/webview/report.tsx",
      curve: "client/webview/curve.tsx",
    },
  }),
]);
for (const grammar of GRAMMARS) {
  const file = `tree-sitter${grammar}.wasm`;
  fs.copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/${file}`);
}
ENCODINGS.forEach(writeTokens);
await writeSchemas();
writeNotices([RANKS, ...bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs))]);

/** In the form that `bytePair/ranks.ts` reads. The source has a token a line, in base64, in order of rank. */
function writeTokens(encoding) {
  const lines = fs.readFileSync(`${RANKS}/${encoding}.tiktoken`, "utf8").trim().split("\n");
  const tokens = lines.map((line) => Buffer.from(line.split(" ")[0], "base64"));
  fs.writeFileSync(
    `dist/${encoding}.tokens`,
    Buffer.concat(tokens.flatMap((bytes) => [Buffer.of(bytes.length), bytes])),
  );
}

/** The JSON Schemas come from the code that checks the files, so the two cannot differ. */
async function writeSchemas() {
  const contents = `
    export { jsonSchemaOf } from "./text/readSettings";
    export { configurationSchema } from "./rules/configurationSchema";
    export { policySchema } from "./simulator/policy";`;
  const outfile = path.resolve(".cache/schemas.cjs");
  await build({
    ...node,
    stdin: { contents, resolveDir: "server/src" },
    outdir: undefined,
    outfile,
    plugins: [separateVocabularies],
  });
  const { jsonSchemaOf, configurationSchema, policySchema } = createRequire(import.meta.url)(outfile);
  for (const [name, schema] of Object.entries({
    "context-budget": configurationSchema(),
    "token-policy": policySchema,
  })) {
    fs.writeFileSync(`dist/${name}.schema.json`, JSON.stringify(jsonSchemaOf(schema), null, 2));
  }
}

/** The licence of each library that ended up in a bundle. */
function writeNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...folders].map((folder) => {
    const { name, version, license } = JSON.parse(fs.readFileSync(`${folder}/package.json`, "utf8"));
    const texts = fs.readdirSync(folder).filter((file) => /^(?:licen[cs]e|third.?party)/i.test(file));
    return [
      `${name} ${version} (${license})`,
      ...texts.map((file) => fs.readFileSync(`${folder}/${file}`, "utf8").trim()),
    ].join("\n\n");
  });
  const vocabularies = [
    "Claude's vocabularies, as Sander Land measured them for sanderland/ctok (MIT)",
    fs.readFileSync(`${CLAUDE_VOCABULARY}/LICENSE`, "utf8").trim(),
  ].join("\n\n");
  const rule = `\n\n${"-".repeat(80)}\n\n`;
  fs.writeFileSync(
    "dist/THIRD-PARTY-NOTICES.txt",
    `${["Context Budget bundles these data and libraries.", vocabularies, ...notices.sort()].join(rule)}\n`,
  );
}
