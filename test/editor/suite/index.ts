import fs from "node:fs";
import path from "node:path";
import Mocha from "mocha";

/** The editor calls this in its extension host. The test files are bundled beside it. */
export async function run(): Promise<void> {
  const mocha = new Mocha({ timeout: 120_000, slow: 20_000, color: false, failZero: true });
  for (const file of fs.readdirSync(__dirname).filter((name) => name.endsWith(".test.js"))) {
    mocha.addFile(path.join(__dirname, file));
  }
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the suite's tests failed`);
}
