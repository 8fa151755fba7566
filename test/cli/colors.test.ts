import assert from "node:assert/strict";
import { isPainted } from "../../server/src/cli/terminal";
import { packageFile } from "../../server/src/packageFiles";
import { runCli } from "../support/scratch";

const ESCAPE = "\x1B";

describe("colour", () => {
  const CASES: [place: string, isTTY: boolean, env: NodeJS.ProcessEnv, painted: boolean][] = [
    ["a terminal", true, {}, true],
    ["a terminal with NO_COLOR", true, { NO_COLOR: "1" }, false],
    ["a terminal with FORCE_COLOR=0", true, { FORCE_COLOR: "0" }, false],
    ["a dumb terminal", true, { TERM: "dumb" }, false],
    ["a pipe", false, {}, false],
    ["a pipe in GitHub Actions", false, { CI: "true", GITHUB_ACTIONS: "true" }, false],
    ["a pipe with FORCE_COLOR=1", false, { FORCE_COLOR: "1" }, true],
    ["a pipe with FORCE_COLOR=0", false, { FORCE_COLOR: "0" }, false],
  ];
  for (const [place, isTTY, env, painted] of CASES) {
    it(`is ${painted ? "on" : "off"} for ${place}`, () => {
      assert.equal(isPainted({ isTTY }, { TERM: "xterm-256color", ...env }), painted);
    });
  }

  const COMMANDS: [command: string, plain: RegExp][] = [
    ["check network-support", /SKILL\.md:\d+:\d+: warning truncated-description/],
    ["report network-support", /^network-support \(/m],
    ["fix --diff network-support", /SKILL\.md:\d+: would fix truncated-description/],
    ["simulate transcripts --policy support.token-policy.yaml", /^Tokens saved, by setting$/m],
  ];
  for (const [command, plain] of COMMANDS) {
    it(`stays out of a CI job's pipes: ${command}`, () => {
      const { stdout, stderr } = runCli(packageFile("examples"), ...command.split(" "));
      assert.match(stdout + stderr, plain);
      assert.ok(!(stdout + stderr).includes(ESCAPE));
    });
  }
});
