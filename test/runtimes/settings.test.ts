// Each demand that we make of a settings file is one that the real runtime makes, and it asks no more of a sound file.
import assert from "node:assert/strict";
import { stringify as toToml } from "smol-toml";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { withSetting, type Settings } from "../../shared/src/settingsTree";
import { predicted } from "./support/agreement";
import { firstRequest } from "./support/firstRequest";
import { committedProject } from "./support/launch";

const SOUND: Record<string, Settings> = {
  "claude-code": {
    model: "claude-opus-5-6",
    outputStyle: "default",
    ...{
      agent: "none",
      autoMemoryEnabled: true,
      includeGitInstructions: true,
      disableWorkflows: false,
      disableBundledSkills: false,
    },
    claudeMdExcludes: ["**/CLAUDE.md"],
    skillOverrides: { hidden: "off", a: "on", b: "name-only", c: "user-invocable-only" },
    skillListingBudgetFraction: 1,
    skillListingMaxDescChars: 1000,
    env: { COUNT: 1 },
    enabledPlugins: {},
    permissions: { deny: ["WebFetch"] },
  },
  codex: {
    model: "gpt-5.5",
    developer_instructions: "Be brief.",
    project_doc_max_bytes: 0,
    project_doc_fallback_filenames: [],
    features: { omit_skill_descriptions: true },
  },
  opencode: { model: "anthropic/claude-sonnet-4-5", instructions: [], agent: {}, tools: {} },
};
/** Claude Code's sound settings leave both out, by two keys. */
const FILES = { "CLAUDE.md": "MARK_memory\n", ".claude/skills/hidden/SKILL.md": "MARK_skill\n" };

for (const { id, title, settings } of RUNTIMES) {
  if (!settings || !SOUND[id]) continue;
  const { demands, isPlainJson, otherwise } = settings.strict;
  const file = settings.files[0]!;
  const write = (values: Settings): string => (file.endsWith(".toml") ? toToml(values) : JSON.stringify(values));
  const sound = write(SOUND[id]);

  async function verdictsOn(text: string): Promise<{ ours: string; real: string }> {
    const project = committedProject({ ...FILES, [file]: text });
    const ours = predicted(project, id).notes.some((note) => note.includes(otherwise)) ? otherwise : "takes it";
    const real = await firstRequest(id, project).then(
      (request) =>
        /MARK_memory[^]*MARK_skill/.test(request) && id === "claude-code" ? "ignores the whole file" : "takes it",
      (error: Error) =>
        /Error loading config|Configuration is invalid/.test(error.message) ? "does not start" : error.message,
    );
    return { ours, real };
  }

  describe(`the settings of ${title}`, () => {
    it("are taken where they are sound", async () => {
      assert.deepEqual(await verdictsOn(sound), { ours: "takes it", real: "takes it" });
    });

    const unsound = Object.entries(demands).map(([name, { holds }]) => {
      const wrong = ["1", 1].find((value) => !holds(value));
      return [`a wrong ${name}`, write(withSetting(SOUND[id], name.replace("*", "a").split("."), wrong))] as const;
    });
    const lenient = [
      ["a comment", `// Ours.\n${sound}`],
      ["a trailing comma", sound.replace(/}$/, ",}")],
    ] as const;
    for (const [fault, text] of [...unsound, ...(isPlainJson ? lenient : [])]) {
      it(`are void with ${fault}`, async () => {
        assert.deepEqual(await verdictsOn(text), { ours: otherwise, real: otherwise });
      });
    }
  });
}
