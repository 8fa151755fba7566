// Publishes to npm, the Marketplace and Open VSX: npm run release [--dry-run] -- https://HOST/OWNER/NAME
import { execFileSync } from "node:child_process";
import console from "node:console";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";

const address = process.argv[2]?.replace(/(?:\.git)?\/?$/, "");
const isDryRun = process.env.npm_config_dry_run === "true";
const lacking = ["VSCE_PAT", "OVSX_PAT"].filter((name) => !isDryRun && !process.env[name]);
if (process.argv.length !== 3 || !/^https:\/\/[^/]+\/[^/]+\/[^/]+$/.test(address)) {
  stop("Give the repository's public address, and nothing else: npm run release -- https://HOST/OWNER/NAME");
}
if (lacking.length > 0) stop(`Set ${lacking.join(" and ")}, or try it with: npm run release --dry-run -- ${address}`);

// The address goes into a copy, since the registries show no picture or link that is relative.
const copy = fs.mkdtempSync(path.join(os.tmpdir(), "context-budget-release-"));
const tracked = execFileSync("git", ["ls-files", "-z"], { encoding: "utf8" }).split("\0").filter(Boolean);
for (const file of [...tracked, "dist"]) fs.cpSync(file, path.join(copy, file), { recursive: true });
const manifest = {
  ...JSON.parse(fs.readFileSync("package.json", "utf8")),
  scripts: undefined,
  devDependencies: undefined,
};
const links = { repository: { type: "git", url: `git+${address}.git` }, homepage: address, bugs: `${address}/issues` };
fs.writeFileSync(`${copy}/package.json`, `${JSON.stringify({ ...manifest, ...links }, null, 2)}\n`);
for (const page of ["README.md", "CHANGELOG.md"]) {
  const absolute = (_, picture, words, target) =>
    `${picture}[${words}](${address}/${picture ? "raw" : "blob"}/HEAD/${target})`;
  fs.writeFileSync(
    `${copy}/${page}`,
    fs.readFileSync(page, "utf8").replace(/(!?)\[([^\]]*)\]\((?!https?:|#)([^)]+)\)/g, absolute),
  );
}

const run = (program, ...args) => execFileSync(program, args, { cwd: copy, stdio: "inherit" });
const extension = `${manifest.name}-${manifest.version}.vsix`;
try {
  run("vsce", "package", "--no-dependencies", "--out", extension);
  run("npm", "publish");
  if (isDryRun) stop(`Nothing was published. What would have been is in ${copy}`, 0);
  run("vsce", "publish", "--skip-duplicate", "--packagePath", extension);
  run("npx", "--yes", "ovsx@0.10", "publish", "--skip-duplicate", extension);
} catch (error) {
  stop(`${error.message}. Go on by hand in ${copy}`, 1);
}

function stop(message, status = 2) {
  console.error(message);
  process.exit(status);
}
