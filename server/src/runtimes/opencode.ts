import { asObject, isObject } from "../../../shared/src/objects";
import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { globMatcher } from "../text/globs";
import measured from "./bases/opencode.json";
import { MAPPING, TEXT, TEXTS } from "./kit/demands";
import { COMPACTION_SIZES, sizeDial, TOOL_OUTPUT } from "./kit/dials";
import { byDepth, isFirstOf, stringsIn } from "./kit/instructions";
import { inJson, skillElement } from "./kit/lines";
import { mapLaunch, matchesName, resourceTools, usualLaunch } from "./kit/mcp";
import { settingPath } from "./kit/places";
import { entriesIn, listSetting } from "./kit/settings";
import { described, markdownFiles, pathName, skillFolders } from "./kit/shelves";
import { MAIN_PROMPT } from "./runtime";
import type {
  Description,
  MeasuredBases,
  OfferingServer,
  Runtime,
  SentServer,
  SentTool,
  Site,
  Values,
} from "./runtime";

const MODEL = "claude-sonnet-4-5";
const FILES = ["AGENTS.md", "CLAUDE.md"];
const CONFIGURATIONS = ["opencode.json", "opencode.jsonc"];
const SETTINGS_FILES = {
  files: ["", ".opencode/"].flatMap((folder) => CONFIGURATIONS.map((name) => folder + name)),
  userFiles: CONFIGURATIONS.map((name) => `.config/opencode/${name}`),
};
const BUILT_IN_AGENTS = ["build", "plan", "general", "explore", "title", "summary", "compaction"];
/** As long as the sentence that it sends for a subagent with no description. */
const NO_DESCRIPTION = "No description: it is meant to be called by the user.";

export const opencode: Runtime = {
  id: "opencode",
  title: "opencode",
  model: MODEL,
  base: {
    measured: measured as MeasuredBases,
    modelLike: (model) => (model.includes("claude") ? MODEL : undefined),
    essential: /^(?:bash|read|edit|write|apply_patch|glob|grep|skill|question)$/,
    sections: {
      [MAIN_PROMPT]: { isSent: (site) => !textIn(mainAgentOf(site).prompt) },
    },
  },
  marks: [".opencode", ...CONFIGURATIONS],
  loadsByName: [".opencode"],
  limits: {},
  home: { folder: ".config/opencode" },
  settings: {
    ...SETTINGS_FILES,
    joins: /^(?:instructions|plugin)$/,
    model: ({ model }) => model,
    strict: {
      demands: { model: TEXT, instructions: TEXTS, agent: MAPPING, tools: MAPPING },
      otherwise: "does not start",
    },
  },
  context: {
    compaction: {
      path({ model = "" }) {
        const [, provider, name] = /^([^/]+)\/(.+)/.exec(model) ?? [];
        return name ? ["provider", provider!, "models", name, "limit"] : undefined;
      },
      sizes: COMPACTION_SIZES,
      valueFor: (size) => ({ context: size + 32_000, output: 32_000 }),
      sizeOf: (limit) => Number(settingAt(limit, ["context"])) - Number(settingAt(limit, ["output"])) || undefined,
    },
    caps: [
      {
        ...TOOL_OUTPUT,
        ...sizeDial("tool_output.max_bytes", [4000, 8000, 16_000]),
        tools: /^(?!read$)/,
        leaves: "their end and a path",
      },
    ],
  },
  hiding: {
    isHidden(kind, name, site) {
      if (kind === "tool") return isDenied(site, name === "write" ? "edit" : name);
      const isDisabled = kind === "subagent" && settingAt(site.settings, ["agent", name, "disable"]) === true;
      const tool = kind === "subagent" ? "task" : "skill";
      return isDisabled || isDenied(site, tool) || isDenied(site, tool, name);
    },
    settingFor(kind, name) {
      if (kind === "server") return { path: ["mcp", name, "enabled"], value: false };
      if (kind === "command" || (kind === "tool" && name === "write")) return undefined;
      const path = { tool: [name], skill: ["skill", name], subagent: ["task", name] }[kind];
      return { path: ["permission", ...path], value: "deny" };
    },
  },
  instructions: {
    places: (site) => [...FILES, ...globsOf(site)],
    userPlaces: [".config/opencode/AGENTS.md", ".claude/CLAUDE.md"],
    named: namedFiles,
    above: "repository",
    loading(file) {
      const { path, name, site, isUsers } = file;
      const frame = `Instructions from: ${path}\n`;
      if (isUsers && name === "CLAUDE.md" && site.exists(site.inHome(".config/opencode/AGENTS.md")!)) return undefined;
      if (isUsers || namedFiles(site).includes(path) || globMatcher(globsOf(site))(file.relativePath)) {
        return { load: "always", frame };
      }
      return isFirstOf(file, FILES) && !path.includes("/.claude/") ? { load: byDepth(file), frame } : undefined;
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".opencode/skills", ".opencode/skill", ".agents/skills"],
          borrowed: [".claude/skills"],
          userFolders: [".config/opencode/skills", ".config/opencode/skill", ".agents/skills", ".claude/skills"],
          tolerates: "colon",
          finds: skillFolders({ depth: Infinity, entersSkills: true, entersDotFolders: true }),
          named: (site) =>
            listSetting(site, "skills.paths").flatMap((path) => settingPath(site, site.root, path) ?? []),
          describe: (card) => described(card, { name: true }),
        },
      ],
      line: ({ name, description, path }) => skillElement({ name, description, location: path }, "  "),
    },
    {
      shelves: [
        {
          kind: "subagent",
          folders: [".opencode/agents", ".opencode/agent"],
          userFolders: [".config/opencode/agents", ".config/opencode/agent"],
          tolerates: "colon",
          finds: markdownFiles,
          describe: ({ fields }, _, place) => subagent(pathName(place, "/"), fields),
        },
      ],
      configured: ({ settings }) =>
        entriesIn(settings.agent).flatMap(([name, fields]) => (isObject(fields) && subagent(name, fields)) || []),
      line: ({ name, description }) => inJson(`- ${name}: ${description}\n`),
    },
  ],
  mcp: {
    ...SETTINGS_FILES,
    key: "mcp",
    fills: { fileReferences: true },
    launch(entry) {
      const [command, ...args] = stringsIn(entry.command);
      const launch = usualLaunch({ ...entry, command, args, env: entry.environment });
      return launch && mapLaunch(launch, (text) => text.replace(/\{env:(\w+)\}/g, "${$1}"));
    },
    isOff: ({ entry }) => entry.enabled === false,
    send: sendServer,
    framing: (servers) => [
      resourceTools(servers, { o200k_base: 283, "claude-3": 330, "claude-4.7": 466 }),
      servers.some(({ instructions }) => instructions) && {
        name: "Heading of the MCP instructions",
        text: "<mcp_instructions>\n</mcp_instructions>\n",
      },
    ],
  },
  framing(site) {
    const text = textIn(mainAgentOf(site).prompt);
    const file = text && /^\{file:(.+)\}$/.exec(text)?.[1];
    const path = file && settingPath(site, site.root, file);
    return text ? [{ name: "The main agent's prompt", text: (path && site.textOf(path)) ?? text }] : [];
  },
  notes(site) {
    // The rest of an address may hold a key.
    const hosts = listSetting(site, "instructions").flatMap(
      (place) => (isAddress(place) && URL.parse(place)?.host) || [],
    );
    return hosts.length > 0 ? [`Instructions on the web are not counted: ${hosts.join(", ")}.`] : [];
  },
};

function isAddress(place: string): boolean {
  return /^https?:/.test(place);
}

function globsOf({ settings }: Site): string[] {
  return stringsIn(settings.instructions).flatMap(
    (glob) => (!isAddress(glob) && !glob.startsWith("~/") && glob.replace(/^\.\//, "")) || [],
  );
}

/** Those of `instructions` that lie outside the project. */
function namedFiles(site: Site): (string | undefined)[] {
  return listSetting(site, "instructions")
    .filter((place) => /^~?\//.test(place))
    .map((place) => settingPath(site, site.root, place));
}

function mainAgentOf({ settings }: Site): Values {
  return asObject(settingAt(settings, ["agent", textIn(settings.default_agent) ?? "build"]));
}

/** Whether a tool is denied for `subject`, or else for everything. The last rule that matches decides. */
function isDenied(site: Site, tool: string, subject?: string): boolean {
  const rules = [site.settings, mainAgentOf(site)]
    .flatMap(({ tools, permission }) => [
      ...entriesIn(tools).map(([name, isOn]) => [name === "write" ? "edit" : name, isOn ? "allow" : "deny"] as const),
      ...entriesIn(typeof permission === "string" ? { "*": permission } : permission),
    ])
    .flatMap(([name, rule]) => (matchesName(tool, name) ? entriesIn(isObject(rule) ? rule : { "*": rule }) : []));
  const [pattern, verdict] = rules.findLast(([each]) => subject === undefined || matchesName(subject, each)) ?? [];
  return verdict === "deny" && (subject !== undefined || pattern === "*");
}

function subagent(stem: string, { name, description, mode, disable }: Values): Description | undefined {
  if (mode === "primary" || disable === true || BUILT_IN_AGENTS.includes(stem)) return undefined;
  return { name: textIn(name) ?? stem, description: textIn(description) ?? NO_DESCRIPTION };
}

function sendServer(server: OfferingServer, site: Site): SentServer {
  const tools = server.tools.flatMap((tool): SentTool[] => {
    const name = `${server.name}_${tool.name}`.replace(/[^\w-]/g, "_");
    if (isDenied(site, name)) return [];
    const input_schema = { properties: {}, ...tool.parameters, additionalProperties: false };
    const json = { name, description: tool.description ?? "", input_schema, eager_input_streaming: true };
    return [{ tool, name, load: "always", json }];
  });
  const indented = tools.length > 0 ? server.instructions?.replace(/^/gm, "    ") : undefined;
  return { tools, instructions: indented && `  <server name="${server.name}">\n${indented}\n  </server>\n` };
}
