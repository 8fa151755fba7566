// Model-written projects in which each text has a marker of its own, so that a wrong prediction has a name.

export interface MarkerProject {
  files: Record<string, string>;
  links?: Record<string, string>;
  /** By default, all. */
  runtimes?: string[];
}

export const MARKER = /MARK_[A-Za-z0-9_]+/g;

const mark = (name: string): string => `MARK_${name.replace(/\W+/g, "_")}`;
const page = (keys: string, body = "Body."): string => `---\n${keys}\n---\n${body}\n`;
export const card = (name: string, more = "", description = `${mark(name)} does one job.`): string =>
  page(
    `name: ${name}\ndescription: ${description}${more && `\n${more}`}`,
    `# ${mark(`${name} heading`)}\n\n${mark(`${name} text`)}`,
  );
export const under = (folder: string, files: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
/** Each file holds the marker of its own path, then `more`. */
export const marked = (files: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(files).map(([path, more]) => [path, `${mark(path)}\n\n${more}\n`]));
const chain = (stem: string): Record<string, string> =>
  Object.fromEntries(
    [1, 2, 3, 4, 5, 6].map((step) => [`docs/${stem}${step}.md`, step < 6 ? `@./${stem}${step + 1}.md` : ""]),
  );

const ODD_SKILLS = {
  "plain/SKILL.md": card("plain"),
  "plain/inner/SKILL.md": card("inner"),
  "group/grouped/SKILL.md": card("grouped"),
  "flat.md": card("flat"),
  "lower/skill.md": card("lower"),
  ".dotted/SKILL.md": card("dotted"),
  "bom/SKILL.md": `\uFEFF${card("bom")}`,
  "crlf/SKILL.md": card("crlf").replaceAll("\n", "\r\n"),
  "late/SKILL.md": `\n${card("late")}`,
  "bare/SKILL.md": `# ${mark("bare")}\n`,
  "colon/SKILL.md": card("colon", "", `${mark("colon")} when: asked`),
  "broken/SKILL.md": card("broken", "", `${mark("broken")}\n  and: more`),
  "unnamed/SKILL.md": page(`description: ${mark("unnamed")}`),
  "undescribed/SKILL.md": page("name: undescribed", mark("undescribed")),
  "renamed/SKILL.md": card("alias"),
  "long-name/SKILL.md": card("n".repeat(70), "", mark("long name")),
  "wordy/SKILL.md": card("wordy", "", `${mark("wordy")} ${"word ".repeat(320)}${mark("wordy end")}`),
  "markup/SKILL.md": card("markup", "", `|\n  ${mark("markup")} <a> & "b"\n  it's two lines`),
  "hinted/SKILL.md": card("hinted", "argument-hint: [file]"),
  "manual/SKILL.md": card("manual", "disable-model-invocation: true"),
  "scoped/SKILL.md": card("scoped", 'paths: ["src/**"]'),
  "timed/SKILL.md": card("timed", `when_to_use: ${mark("timed when")}`),
  "explicit/SKILL.md": card("explicit"),
  "explicit/agents/openai.yaml": "policy: { allow_implicit_invocation: false }\n",
};

const subagents = (prefix: string, tools: string): Record<string, string> => ({
  "review.md": card(`${prefix}-review`, tools),
  "deep/nested.md": card(`${prefix}-nested`),
  "unnamed.md": page(`description: ${mark(`${prefix} unnamed`)}`),
  "manual.md": card(`${prefix}-manual`, "disable-model-invocation: true"),
});

const MANY_SKILLS = Object.fromEntries(
  Array.from({ length: 60 }, (_, index) => {
    const name = `s${10 + index}`;
    return [
      `${name}/SKILL.md`,
      card(name, "", `${mark(name)} ${"checks the ledger ".repeat(12 + ((index * 7) % 30))}`),
    ];
  }),
);

export const MARKER_PROJECTS: Record<string, MarkerProject> = {
  instructions: {
    files: {
      ...marked({
        "CLAUDE.md": `<!--\n${mark("block comment")}\n-->\n\n@docs/c1.md and \`@docs/quoted.md\`, then @docs/data.json, @docs/code.py and @docs/last.md.`,
        "AGENTS.md": "See @docs/shared.md",
        "GEMINI.md": "@./docs/g1.md for @types/node",
        ...{ "CLAUDE.local.md": "", ".claude/CLAUDE.md": "", ".codex/AGENTS.md": "", ".gemini/GEMINI.md": "" },
        ...{ "web/CLAUDE.md": "", "web/AGENTS.md": "", "web/GEMINI.md": "", ".pi/APPEND_SYSTEM.md": "" },
        ...{ ".github/copilot-instructions.md": "", ".github/instructions/misnamed.md": "" },
        ...{ ".claude/rules/plain.md": "@../../docs/rule.md", ".claude/rules/cursor.mdc": "" },
        ...{
          "docs/quoted.md": "",
          "docs/data.json": "",
          "docs/code.py": "",
          "docs/last.md": "",
          "docs/shared.md": "",
          "docs/rule.md": "",
        },
        ...{ ...chain("c"), ...chain("g") },
      }),
      ".claude/rules/scoped.md": page('paths: ["src/**"]', mark("scoped rule")),
      ".claude/rules/deep/everywhere.md": page('paths: ["**"]', mark("rule for all")),
      ".github/instructions/all.instructions.md": page('applyTo: "**"', mark("applies to all")),
      ".github/instructions/ts.instructions.md": page(
        `applyTo: "**/*.ts"\ndescription: ${mark("row")}`,
        mark("applies to some"),
      ),
    },
  },
  "one file under three names": {
    files: marked({ "AGENTS.md": "Run the tests.", "dist/out.js": "", "build/out.js": "", ".gitignore": "build/" }),
    links: { "CLAUDE.md": "AGENTS.md", "GEMINI.md": "AGENTS.md" },
  },
  "odd skills": {
    files: {
      ...under(".agents/skills", ODD_SKILLS),
      ...under("store", { "a/SKILL.md": card("folder-link"), "b/SKILL.md": card("file-link") }),
    },
    links: {
      ".agents/skills/folder-link": "../../store/a",
      ".agents/skills/file-link/SKILL.md": "../../../store/b/SKILL.md",
    },
    runtimes: ["codex", "gemini-cli", "copilot-cli", "opencode", "pi"],
  },
  "odd skills in .claude": {
    files: under(".claude/skills", ODD_SKILLS),
    runtimes: ["claude-code", "copilot-cli", "opencode"],
  },
  "commands and subagents": {
    files: {
      ...under(".claude/commands", {
        "ship.md": card("ship"),
        "git/sync.md": `${mark("sync")}\n`,
        "manual.md": card("manual", "disable-model-invocation: true"),
      }),
      ...under(".claude/agents", { ...subagents("claude", "tools: Read, Grep"), "README.md": `# ${mark("readme")}\n` }),
      ".github/agents/plan.agent.md": card("plan"),
      ...under(".opencode/agents", {
        ...subagents("open", "mode: subagent"),
        "main.md": card("main", "mode: primary"),
      }),
      ".codex/agents/scout.toml": `name = "scout"\ndescription = "${mark("scout")}"\ndeveloper_instructions = "${mark("scout prompt")}"\n`,
    },
    runtimes: ["claude-code", "codex", "copilot-cli", "opencode"],
  },
  "a listing that overflows": {
    files: {
      ...under(".agents/skills", MANY_SKILLS),
      ".codex/config.toml": "[features]\nomit_skill_descriptions = false\n",
    },
    links: { ".claude/skills": "../.agents/skills" },
    runtimes: ["claude-code", "codex", "copilot-cli"],
  },
  "the project's settings": {
    files: {
      ...under(".agents/skills", {
        "kept/SKILL.md": card("kept"),
        "off/SKILL.md": card("off"),
        "named/SKILL.md": card("named"),
      }),
      ...marked({ "TEAM.md": `${"One more line.\n".repeat(100)}${mark("past the cut")}`, "docs/more.md": "" }),
      ...marked({ ".claude/rules/kept.md": "", ".claude/rules/vendor/excluded.md": "" }),
      ".claude/settings.json": JSON.stringify({
        claudeMdExcludes: ["**/vendor/**"],
        skillOverrides: { off: "off", named: "name-only" },
      }),
      ".codex/config.toml": `project_doc_max_bytes = 900\nproject_doc_fallback_filenames = ["TEAM.md"]\ndeveloper_instructions = "${mark("developer")}"\n`,
      ".gemini/settings.json": JSON.stringify({ context: { fileName: ["TEAM.md"] }, skills: { disabled: ["off"] } }),
      "opencode.jsonc": `// A comment.\n${JSON.stringify({ instructions: ["docs/*.md"], permission: { skill: { "of*": "deny" } } })}`,
    },
    links: { ".claude/skills": "../.agents/skills" },
    runtimes: ["claude-code", "codex", "gemini-cli", "opencode"],
  },
  "a switch in quotes": {
    files: {
      ...marked({ "GEMINI.md": "", [`${mark("tree")}/a.md`]: "" }),
      ".gemini/settings.json": JSON.stringify({ context: { includeDirectoryTree: "false" } }),
    },
    runtimes: ["gemini-cli"],
  },
};

export const MARKER_PLUGIN: Record<string, string> = {
  ".claude-plugin/plugin.json": JSON.stringify({ name: "shop", skills: ["./extra"], commands: ["./tasks/ship.md"] }),
  ...{
    "skills/usual/SKILL.md": card("usual"),
    "skills/renamed/SKILL.md": card("alias"),
    "extra/SKILL.md": card("extra"),
  },
  ...{ "commands/replaced.md": card("replaced"), "tasks/ship.md": card("ship"), "CLAUDE.md": mark("memory") },
  ...under("agents", subagents("shop", "tools: Read")),
};
