// Model-written users: a project's settings, and a home folder. In a home file, HOME and PROJECT stand for their paths.
import { card, marked, under } from "./markerProjects";

export interface User {
  project?: Record<string, string>;
  home?: Record<string, string>;
  /** The runtime starts in a linked worktree at this path. */
  worktree?: string;
}

const json = JSON.stringify;
const skills = (folder: string, ...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [`${folder}/${name}/SKILL.md`, card(name)]));
const claude = (settings: object): Record<string, string> => ({ ".claude/settings.json": json(settings) });
const deny = (...rules: string[]): object => ({ permissions: { deny: rules } });
const MARKETPLACE = ".claude/plugins/marketplaces/acme";

export const USERS: Record<string, Record<string, User>> = {
  "claude-code": {
    "three settings files": {
      project: {
        ...claude({ ...deny("ScheduleWakeup", "Task(Plan)"), autoMemoryEnabled: true }),
        ".claude/settings.local.json": json({ ...deny("Report*"), autoMemoryEnabled: false }),
      },
      home: claude({ ...deny("Workflow"), includeGitInstructions: false, skillOverrides: { dataviz: "name-only" } }),
    },
    "no bundled skills": { project: claude({ disableBundledSkills: true }) },
    "no Skill tool": { project: { ...claude(deny("Skill")), ...skills(".claude/skills", "unlisted") } },
    "no tool search and no shell": { project: claude(deny("ToolSearch", "Bash", "Monitor")) },
    "variables that beat settings": {
      project: claude({
        model: "opus",
        env: { ANTHROPIC_MODEL: "claude-sonnet-4-6", CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
      }),
    },
    "short descriptions": { project: claude({ skillListingMaxDescChars: 200, model: "sonnet" }) },
    "a main agent": { project: { ...claude({ agent: "lead" }), ".claude/agents/lead.md": card("lead") } },
    "a main agent with few tools": {
      project: {
        ...claude({ agent: "lead" }),
        ".claude/agents/lead.md": card("lead", "tools: Read, Edit, Grep, WebFetch"),
      },
    },
    "an output style on an older model": {
      home: {
        ...claude({ outputStyle: "terse", model: "claude-sonnet-4-5" }),
        ".claude/output-styles/a.md": card("terse"),
      },
    },
    "a full home folder": {
      project: {
        ...{ ".claude/skills/both/SKILL.md": card("loser"), ".claude/agents/both.md": card("both", "", "MARK_winner") },
        ...skills(".claude/skills", "claude-api", "dataviz"),
      },
      home: {
        ...marked({ ".claude/CLAUDE.md": "@~/notes.md", "notes.md": "", ".claude/rules/all.md": "" }),
        ...{ ...skills(".claude/skills", "both"), ".claude/agents/both.md": card("both", "", "MARK_loser") },
        ".claude/projects/PROJECT/memory/MEMORY.md": `MARK_memory\n${"- [A fact](fact.md) is here\n".repeat(220)}MARK_cut\n`,
      },
    },
    "installed plugins": {
      project: { ".claude/settings.local.json": json({ enabledPlugins: { "off@acme": false } }) },
      home: {
        ...claude({ enabledPlugins: { "on@acme": true, "off@acme": true }, skillOverrides: { "on:kept": "off" } }),
        ...under(".claude/plugins/cache/acme", {
          ...{ ...skills("on/1/skills", "kept"), "on/1/agents/aide.md": card("aide") },
          ...skills("off/1/skills", "unlisted"),
        }),
        ".claude/plugins/installed_plugins.json": json({
          version: 2,
          plugins: Object.fromEntries(
            ["on", "off"].map((name) => [
              `${name}@acme`,
              [{ scope: "user", installPath: `HOME/.claude/plugins/cache/acme/${name}/1` }],
            ]),
          ),
        }),
        ".claude/plugins/known_marketplaces.json": json({
          acme: {
            source: { source: "github", repo: "example/acme" },
            installLocation: `HOME/${MARKETPLACE}`,
            lastUpdated: "2026-12-01T00:00:00.000Z",
          },
        }),
        [`${MARKETPLACE}/.claude-plugin/marketplace.json`]: json({
          ...{ name: "acme", owner: { name: "Acme" } },
          plugins: ["on", "off"].map((name) => ({ name, source: `./${name}` })),
        }),
      },
    },
    "a worktree inside the project": {
      project: { "CLAUDE.md": `MARK_once ${"Run the tests first. ".repeat(200)}` },
      home: { ".claude/projects/PROJECT/memory/MEMORY.md": "MARK_memory\n" },
      worktree: ".worktrees/a",
    },
  },
  codex: {
    "switches in both files, and a list that replaces": {
      project: {
        ".codex/config.toml": 'project_doc_fallback_filenames = ["A.md"]\nagents.enabled = false',
        ...marked({ "B.md": "" }),
      },
      home: { ".codex/config.toml": 'project_doc_fallback_filenames = ["B.md"]\ninclude_environment_context = false' },
    },
    "no sandbox, on another model": {
      project: {
        ".codex/config.toml": 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\nmodel = "gpt-5.5"',
      },
    },
    "a prompt of the project's, and no skills": {
      project: {
        ".codex/config.toml": 'model_instructions_file = "own.md"\nskills.include_instructions = false',
        ...{ ...marked({ ".codex/own.md": "" }), ...skills(".agents/skills", "unlisted") },
      },
    },
    "a full home folder": {
      home: {
        ".codex/config.toml":
          'features.omit_skill_descriptions = false\nagents.scout.description = "MARK_scout"\nplugins."shop@acme".enabled = true',
        ...marked({ ".codex/AGENTS.md": "", ".codex/AGENTS.override.md": "" }),
        ...{ ...skills(".codex/skills", "own"), ...skills(".agents/skills", "shared") },
        ...under(".codex/plugins/cache/acme/shop/1.0.0", {
          ".codex-plugin/plugin.json": json({ name: "shop" }),
          ...skills("skills", "sold"),
        }),
      },
    },
  },
  "gemini-cli": {
    "tools excluded in both files, and a full home folder": {
      project: {
        ".gemini/settings.json": json({ tools: { exclude: ["invoke_agent"] } }),
        ...marked({ "GEMINI.md": "" }),
      },
      home: {
        ".gemini/settings.json": json({ tools: { exclude: ["GrepTool"] } }),
        ...{ ...marked({ ".gemini/GEMINI.md": "" }), ...skills(".gemini/skills", "own") },
      },
    },
    "chosen tools, and a subagent of the user's": {
      project: {
        ".gemini/settings.json": json({ tools: { core: ["read_file", "invoke_agent", "run_shell_command(git)"] } }),
      },
      home: { ".gemini/agents/aide.md": card("aide") },
    },
  },
  "copilot-cli": {
    "a full home folder, and a file imported twice": {
      project: { "AGENTS.md": `MARK_twice ${"Run the tests first. ".repeat(200)}`, "CLAUDE.md": "@AGENTS.md\n" },
      home: {
        ...marked({ ".copilot/copilot-instructions.md": "", ".copilot/instructions/a.instructions.md": "" }),
        ...{
          ...skills(".copilot/skills", "own"),
          ...skills(".claude/skills", "unlisted"),
          ...skills(".agents/skills", "shared"),
        },
      },
    },
  },
  opencode: {
    "permissions in both files, and a full home folder": {
      project: {
        "opencode.json": json({
          tools: { write: false },
          skills: { paths: ["team"] },
          agent: { build: { permission: { task: { "*": "deny", aide: "allow" } } } },
        }),
        ...{
          ...skills("team", "named"),
          ".opencode/agents/aide.md": card("aide"),
          ".opencode/agents/idle.md": card("idle"),
        },
      },
      home: {
        ".config/opencode/opencode.json": json({ permission: { webfetch: "deny" }, instructions: ["~/notes.md"] }),
        ...{ ...marked({ ".claude/CLAUDE.md": "", "notes.md": "" }), ...skills(".claude/skills", "borrowed") },
      },
    },
    "a prompt of the project's": {
      project: {
        "opencode.json": json({ agent: { build: { prompt: "{file:own.md}" } } }),
        ...marked({ "own.md": "" }),
      },
      home: marked({ ".claude/CLAUDE.md": "", ".config/opencode/AGENTS.md": "" }),
    },
  },
  pi: {
    "tools changed in both files, and named skills": {
      project: {
        ".pi/settings.json": json({ defaultTools: ["+grep"], skills: ["../team", "-../team/out", "!gone"] }),
        ...skills("team", "named", "out", "gone"),
      },
      home: {
        ".pi/agent/settings.json": json({ defaultTools: ["read", "bash"] }),
        ...marked({ ".pi/agent/CLAUDE.md": "" }),
      },
    },
    "a prompt of the user's": {
      project: marked({ ".pi/APPEND_SYSTEM.md": "" }),
      home: marked({ ".pi/agent/SYSTEM.md": "", ".pi/agent/APPEND_SYSTEM.md": "" }),
    },
  },
};
