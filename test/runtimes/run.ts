/**
 * Holds the product to the real agent runtimes. It installs the pinned releases, with no install script, and runs the
 * tests here where there is only loopback. Whatever a runtime starts ends with the process namespace.
 *
 * `npm run test:runtimes -- --grep Codex` passes its arguments to mocha. `npm run measure` runs measure/ in place of the tests.
 */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import { CACHE, LAUNCHERS, NODE_FOLDER, versionOf } from "./support/launchers";

const LOOPBACK_ONLY = [
  ...["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"],
  ...["sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
];
const NODE = [path.join(NODE_FOLDER, "node"), "--require", "tsx/cjs"];

const stale = Object.entries(LAUNCHERS).filter(([id, { name }]) => installedVersion(name) !== versionOf(id));
const packages = Object.entries(LAUNCHERS).map(([id, { name }]) => `${name}@${versionOf(id)}`);
const files = fs
  .readdirSync(__dirname)
  .flatMap((name) => (name.endsWith(".test.ts") ? path.join(__dirname, name) : []));
const isInstalled =
  stale.length === 0 ||
  succeeds("npm", ["install", "--prefix", CACHE, "--ignore-scripts", "--no-audit", "--no-fund", ...packages]);
const args = process.argv.slice(2);
const script =
  args[0] === "--measure"
    ? [path.join(__dirname, "measure/measure.ts"), ...args.slice(1)]
    : [
        packageFile("node_modules/mocha/bin/mocha.js"),
        "--no-config",
        "--exit",
        "--timeout",
        "240000",
        ...args,
        ...files,
      ];
process.exitCode = isInstalled && succeeds("unshare", [...LOOPBACK_ONLY, ...NODE, ...script]) ? 0 : 1;

function installedVersion(name: string): string | undefined {
  const manifest = path.join(CACHE, "node_modules", name, "package.json");
  return fs.existsSync(manifest)
    ? (JSON.parse(fs.readFileSync(manifest, "utf8")) as { version: string }).version
    : undefined;
}

function succeeds(program: string, args: string[]): boolean {
  const { status, error } = spawnSync(program, args, { cwd: packageFile("."), stdio: "inherit" });
  if (error) console.error(`${program}: ${error.message}`);
  return status === 0;
}
