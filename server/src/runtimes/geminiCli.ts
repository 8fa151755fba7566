import ignore from "ignore";
import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { relative } from "../files/paths";
import measured from "./bases/gemini-cli.json";
import { COMPACTION_SIZES, SHELL_OUTPUT, sizeDial } from "./kit/dials";
import { folderTree } from "./kit/folderTree";
import { byDepth, nearMiss } from "./kit/instructions";
import { skillElement } from "./kit/lines";
import { chosenTools, mapLaunch, resourceTools, usualLaunch } from "./kit/mcp";
import { GEMINI_RULE } from "./kit/pathRules";
import { foldersInHome } from "./kit/places";
import { hooksNote, listSetting, setting } from "./kit/settings";
import { described, markdownFiles, skillFolders } from "./kit/shelves";
import type { ImportRules, MeasuredBases, Runtime, Site } from "./runtime";

const SEEN = `requests of Gemini CLI ${measured.version}`;
const MODEL = "gemini-3.1-pro-preview";
const TREE = { most: 200, closed: ["node_modules", ".git", "dist", "__pycache__"] };
/** What it says of how files rank, once the user has one. */
const PRECEDENCE = { o200k_base: 170, "claude-3": 200, "claude-4.7": 290 };
/** The other names that its settings take for a tool. */
const CLASS_NAMES: Record<string, string> = {
  read_file: "ReadFileTool",
  list_directory: "LSTool",
  grep_search: "GrepTool",
  glob: "GlobTool",
  run_shell_command: "ShellTool",
  write_file: "WriteFileTool",
  replace: "EditTool",
  google_web_search: "WebSearchTool",
  web_fetch: "WebFetchTool",
};
/** A parameter of its own that it adds to every tool. */
const ADDED_PARAMETER = { o200k_base: 54, "claude-3": 58, "claude-4.7": 82 };

const IMPORTS: ImportRules = {
  pattern: /(?<=^|\s)@([A-Za-z./]\S{0,1024})/g,
  notIn: "backticks",
  repeats: "always",
  // The comments take the place of the `@path`, which the importing file's own text already counts.
  frame: (_, target) => `<!-- Imported from: -->\n\n<!-- End of import from: ${target} -->`,
  failure: (path) => `<!-- Import failed: - ENOENT: no such file or directory, access '${path}' -->`,
};

export const geminiCli: Runtime = {
  id: "gemini-cli",
  title: "Gemini CLI",
  model: MODEL,
  base: {
    measured: measured as MeasuredBases,
    modelLike: (model) => (model.startsWith("gemini-2") ? "gemini-2.5-pro" : MODEL),
    essential:
      /^(?:read_|list_directory|grep_search|glob|run_shell_command|write_file|replace|ask_user|activate_skill)/,
    sections: {
      "Heading of the skills": { isSent: (_, lists) => lists("skill") },
      "Heading of the subagents": { isSent: (_, lists) => lists("subagent") },
      "Heading of the folder tree": { isSent: hasTree },
    },
    // Headless, it has a tool that needs approval only if the settings name it.
    shareOf: ({ name, isExtra }, site) =>
      Number(!isExtra || ["core", "allowed"].some((key) => names(site, `tools.${key}`, name))),
  },
  marks: [".gemini", "GEMINI.md"],
  loadsByName: [".gemini", "GEMINI.md"],
  limits: {
    import_hops: { value: 5, meaning: "How deep @ imports are followed.", source: SEEN },
    skill_chars: {
      value: 65_000,
      meaning: "Roughly the characters of a skill that are sent once it is active.",
      source: SEEN,
    },
  },
  home: { folder: ".gemini" },
  settings: {
    files: [".gemini/settings.json"],
    userFiles: [".gemini/settings.json"],
    model: (values) => settingAt(values, ["model", "name"]),
    joins: /^(?:tools\.exclude|skills\.disabled|hooks\..*)$/,
    variables: { GEMINI_MODEL: { path: ["model", "name"], read: String } },
    strict: { demands: {}, otherwise: "does not start" },
  },
  context: {
    compaction: {
      path: () => ["model", "compressionThreshold"],
      sizes: COMPACTION_SIZES,
      valueFor: (size, { window }) => Number((size / window).toFixed(4)),
      sizeOf: (share, { window }) => Math.round(Number(share) * window) || undefined,
    },
    sparesTask: true,
    keeps: { tokens: 4000, share: 0.3 },
    caps: [
      {
        ...SHELL_OUTPUT,
        ...sizeDial("tools.truncateToolOutputThreshold", [4000, 8000, 16_000]),
        tools: /^run_shell_command$/,
        leaves: "both ends and a path",
      },
    ],
  },
  hiding: {
    isHidden(kind, name, site) {
      if (kind === "skill")
        return setting(site, "skills.enabled") === false || listSetting(site, "skills.disabled").includes(name);
      if (kind === "subagent") {
        const isOff = settingAt(site.settings, ["agents", "overrides", name, "enabled"]) === false;
        return isOff || setting(site, "experimental.enableAgents") === false || !offers(site, "invoke_agent");
      }
      return !offers(site, name);
    },
    settingFor(kind, name) {
      if (kind === "subagent") return { path: ["agents", "overrides", name, "enabled"], value: false };
      const lists = { tool: ["tools", "exclude"], skill: ["skills", "disabled"], server: ["mcp", "excluded"] };
      return kind === "command" ? undefined : { path: lists[kind], entry: name };
    },
  },
  instructions: {
    places: namesIn,
    userPlaces: [".gemini/GEMINI.md"],
    named: (site) => namesIn(site).map((name) => site.inHome(`.gemini/${name}`)),
    above: "repository",
    pathRules: [GEMINI_RULE],
    heading: { o200k_base: 14 },
    loading(file) {
      const misplaced = nearMiss(file, "GEMINI.md", ".gemini");
      if (misplaced || !namesIn(file.site).includes(file.name)) return misplaced;
      const frame = `--- Context from: ${file.path} ---\n--- End of Context from: ${file.path} ---\n`;
      const framing = file.isUsers ? { name: "How instructions rank", fixed: PRECEDENCE } : undefined;
      return { load: byDepth(file), frame, framing, imports: IMPORTS };
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".agents/skills", ".gemini/skills"],
          tolerates: "broken",
          finds: skillFolders({ depth: 1, entersSkills: true }),
          describe: (card) => described(card, { name: true }),
          limits: () => ["skill_chars"],
        },
      ],
      line: ({ name, description, path }) => skillElement({ name, description, location: path }, "  "),
    },
    {
      shelves: [
        // It lists a project's subagents only once the user has accepted each.
        {
          kind: "subagent",
          folders: [],
          userFolders: [".gemini/agents"],
          tolerates: "valid",
          finds: markdownFiles,
          describe: (card) => described(card, { name: true }),
        },
      ],
      line: ({ name, description }) => skillElement({ name, description }, "  ").replaceAll("skill>", "subagent>"),
    },
  ],
  mcp: {
    files: [".gemini/settings.json"],
    userFiles: [".gemini/settings.json"],
    key: "mcpServers",
    fills: { variableFiles: [".gemini/.env", ".env"] },
    launch(entry) {
      const launch = usualLaunch({ ...entry, url: entry.httpUrl ?? entry.url });
      return launch && mapLaunch(launch, (text) => text.replace(/\$([A-Za-z_]\w*)/g, "${$1}"));
    },
    isOff({ name }, site) {
      const allowed = listSetting(site, "mcp.allowed");
      return listSetting(site, "mcp.excluded").includes(name) || (allowed.length > 0 && !allowed.includes(name));
    },
    send: ({ name: server, entry, instructions, tools, first_page: firstPage = tools.length }) => ({
      cuts: firstPage < tools.length ? [`the list of ${tools.length} tools at its first page, of ${firstPage}`] : [],
      instructions:
        instructions &&
        `The following are instructions provided by the tool server '${server}':\n` +
          `---[start of server instructions]---\n${instructions}\n---[end of server instructions]---\n`,
      tools: chosenTools(tools.slice(0, firstPage), entry.includeTools, entry.excludeTools).map((tool) => {
        const name = `mcp_${server}_${tool.name}`.replace(/[^\w.:-]/g, "_").replace(/^(.{30}).{4,}(.{30})$/, "$1...$2");
        const parametersJsonSchema = { properties: {}, ...tool.parameters };
        const json = { name, description: tool.description ?? "", parametersJsonSchema };
        return { tool, name, load: "always", json, fixed: ADDED_PARAMETER };
      }),
    }),
    framing: (servers) => [resourceTools(servers, { o200k_base: 223, "claude-3": 253, "claude-4.7": 368 })],
  },
  framing(site) {
    if (!hasTree(site)) return [];
    const own = ignore({ allowRelativePaths: true }).add(site.textOf(`${site.root}/.geminiignore`) ?? "");
    const text = folderTree(site, TREE.most, (entry) => {
      const isFolder = entry.kind === "folder";
      if (isFolder && TREE.closed.includes(entry.name)) return true;
      return site.isIgnoredByGit(entry) || own.ignores(relative(site.root, entry.path) + (isFolder ? "/" : ""));
    });
    const hiddenBy = { path: ["context", "includeDirectoryTree"], value: false };
    // The line for .git is part of the base.
    return [{ name: "Folder tree", text: text.replace(/^.*───\.git\/\.\.\.\n/m, ""), hiddenBy }];
  },
  notes(site) {
    const extensions = foldersInHome(site, ".gemini/extensions").map(({ name }) => name);
    return [
      ...hooksNote([site.settings], ["SessionStart", "BeforeAgent"]),
      ...(extensions.length > 0 ? [`These extensions are not counted: ${extensions.join(", ")}.`] : []),
    ];
  },
};

function namesIn(site: Site): string[] {
  return [...new Set(["GEMINI.md", ...listSetting(site, "context.fileName")])];
}

function hasTree(site: Site): boolean {
  return textIn(setting(site, "context.includeDirectoryTree")) !== "false";
}

/** Whether a list of the settings has the tool, whole or for some arguments. */
function names(site: Site, list: string, tool: string): boolean {
  return listSetting(site, list).some((rule) => [tool, CLASS_NAMES[tool]].includes(rule.replace(/\(.*/, "")));
}

function offers(site: Site, tool: string): boolean {
  const isExcluded = listSetting(site, "tools.exclude").some((rule) => rule === tool || rule === CLASS_NAMES[tool]);
  return !isExcluded && (!Array.isArray(setting(site, "tools.core")) || names(site, "tools.core", tool));
}
