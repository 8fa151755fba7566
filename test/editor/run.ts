/**
 * Runs the tests that need an editor or a browser, against the packaged context-budget.vsix.
 *
 *   suite/*.test.ts    run inside VS Code, and import `vscode`
 *   *.test.ts          run in Node, and drive VS Code, Chromium or another program from outside
 *   *.online.test.ts   the same, for the few that need a package registry
 *
 * `npm run test:editor -- panel suite/lens` runs only the files whose path holds one of those words.
 * The editor is desktop VS Code, or the code-server in CODE_SERVER_PREFIX. With code-server, all but the
 * online tests run in a network namespace that has only loopback.
 */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";

const NODE = [process.execPath, "--require", "tsx/cjs"];
const MOCHA = [...NODE, packageFile("node_modules/mocha/bin/mocha.js"), "--no-config", "--exit", "--timeout", "240000"];
const LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

const words = process.argv.slice(2);
const offline = process.env.CODE_SERVER_PREFIX && process.platform === "linux" ? LOOPBACK_ONLY : [];
const steps = [
  { command: [...offline, ...NODE, path.join(__dirname, "support/runSuite.ts")], files: testFiles("suite") },
  ...testFiles(".").map((file) => ({
    command: file.endsWith(".online.test.ts") ? MOCHA : [...offline, ...MOCHA],
    files: [file],
  })),
].filter(({ files }) => files.length > 0);
type Step = (typeof steps)[number];

if (steps.length === 0) console.error(`No test file matches: ${words.join(" ")}`);
const fails = ({ command, files }: Step): boolean => !succeeds([...command, ...files]);
const failedOnce = steps.filter(fails);
// An editor drops a key or a click now and then. A file's tests build on each other, so the whole file runs again.
const failedTwice = failedOnce.filter(fails);
for (const step of failedOnce) {
  const names = step.files.map((file) => path.basename(file)).join(", ");
  console.error(`${failedTwice.includes(step) ? "Failed twice" : "Passed only at the second try"}: ${names}`);
}
process.exitCode = steps.length > 0 && failedTwice.length === 0 ? 0 : 1;

function testFiles(folder: string): string[] {
  return fs
    .readdirSync(path.join(__dirname, folder))
    .map((name) => path.posix.join(folder, name))
    .filter((file) => file.endsWith(".test.ts") && (words.length === 0 || words.some((word) => file.includes(word))))
    .map((file) => path.join(__dirname, file));
}

function succeeds([program, ...args]: string[]): boolean {
  const { status, error } = spawnSync(program!, args, { cwd: packageFile("."), stdio: "inherit" });
  if (error) console.error(error.message);
  return status === 0;
}
