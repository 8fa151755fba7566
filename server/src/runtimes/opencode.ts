import { isObject } from "../../../shared/src/objects";
import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { globMatcher } from "../text/globs";
import { MAPPING, TEXT, TEXTS } from "./kit/demands";
import { byDepth, isFirstOf, stringsIn } from "./kit/instructions";
import { inJson, skillElement } from "./kit/lines";
import { mapLaunch, matchesName, usualLaunch } from "./kit/mcp";
import { described, markdownFiles, pathName, skillFolders } from "./kit/shelves";
import {
  isRefusal,
  type Description,
  type OfferingServer,
  type Runtime,
  type SentServer,
  type SentTool,
  type Site,
  type Values,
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
  measured: { version: "1.19.5", bases: { [MODEL]: { o200k_base: 6608, "claude-3": 7245 } } },
  marks: [".opencode", ...CONFIGURATIONS],
  loadsByName: [".opencode"],
  limits: {},
  settings: {
    ...SETTINGS_FILES,
    model: ({ model }) => model,
    strict: {
      demands: { model: TEXT, instructions: TEXTS, agent: MAPPING, tools: MAPPING },
      otherwise: "does not start",
    },
  },
  instructions: {
    places: (site) => [...FILES, ...globsOf(site)],
    userPlaces: [".config/opencode/AGENTS.md"],
    above: "repository",
    loading(file) {
      const frame = `Instructions from: ${file.path}\n`;
      if (file.isUsers || globMatcher(globsOf(file.site))(file.relativePath)) {
        return { load: "always", frame };
      }
      return isFirstOf(file, FILES) && !file.path.includes("/.claude/") ? { load: byDepth(file), frame } : undefined;
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".opencode/skills", ".opencode/skill", ".agents/skills"],
          borrowed: [".claude/skills"],
          userFolders: [".config/opencode/skills", ".agents/skills", ".claude/skills"],
          tolerates: "colon",
          finds: skillFolders({ depth: Infinity, entersSkills: true, entersDotFolders: true }),
          describe(card, site) {
            const entry = described(card, "colon", { name: true });
            return !isRefusal(entry) && isDenied(entry.name, site) ? undefined : entry;
          },
        },
      ],
      line: ({ name, description, path }) => skillElement({ name, description, location: path }, "  "),
    },
    {
      shelves: [
        {
          kind: "subagent",
          folders: [".opencode/agents", ".opencode/agent"],
          userFolders: [".config/opencode/agents"],
          tolerates: "colon",
          finds: markdownFiles,
          describe: ({ fields }, _, place) => subagent(pathName(place, "/"), fields),
        },
      ],
      configured: ({ settings }) =>
        Object.entries(isObject(settings.agent) ? settings.agent : {}).flatMap(
          ([name, fields]) => (isObject(fields) && subagent(name, fields)) || [],
        ),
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
      servers.some(({ resources }) => resources) && {
        name: "Tools for MCP resources",
        fixed: { o200k_base: 283, "claude-3": 330, "claude-4.7": 466 },
      },
      servers.some(({ instructions }) => instructions) && {
        name: "Heading of the MCP instructions",
        text: "<mcp_instructions>\n</mcp_instructions>\n",
      },
    ],
    advice: 'Set the others to false under "tools" in opencode.json',
  },
  notes({ settings }) {
    const addresses = stringsIn(settings.instructions).filter(isAddress);
    return addresses.length > 0 ? [`Instructions on the web are not counted: ${addresses.join(", ")}.`] : [];
  },
};

function isAddress(place: string): boolean {
  return /^https?:/.test(place);
}

function globsOf({ settings }: Site): string[] {
  return stringsIn(settings.instructions).flatMap((glob) => (!isAddress(glob) && glob.replace(/^\.\//, "")) || []);
}

/** The last pattern that matches decides. */
function isDenied(name: string, { settings }: Site): boolean {
  const rules = settingAt(settings, ["permission", "skill"]);
  const matching = Object.entries(isObject(rules) ? rules : { "*": rules });
  return matching.findLast(([pattern]) => pattern && globMatcher(pattern)(name))?.[1] === "deny";
}

function subagent(stem: string, { name, description, mode, disable }: Values): Description | undefined {
  if (mode === "primary" || disable === true || BUILT_IN_AGENTS.includes(stem)) return undefined;
  return { name: textIn(name) ?? stem, description: textIn(description) ?? NO_DESCRIPTION };
}

function sendServer(server: OfferingServer, { settings }: Site): SentServer {
  const rules = [settings.tools, settings.permission].filter(isObject).flatMap((each) => Object.entries(each));
  const tools = server.tools.flatMap((tool): SentTool[] => {
    const name = `${server.name}_${tool.name}`.replace(/[^\w-]/g, "_");
    const verdict = rules.findLast(([pattern]) => matchesName(name, pattern))?.[1];
    if (verdict === false || verdict === "deny") return [];
    const input_schema = { properties: {}, ...tool.parameters, additionalProperties: false };
    const json = { name, description: tool.description ?? "", input_schema, eager_input_streaming: true };
    return [{ tool, name, load: "always", json }];
  });
  const indented = tools.length > 0 ? server.instructions?.replace(/^/gm, "    ") : undefined;
  return { tools, instructions: indented && `  <server name="${server.name}">\n${indented}\n  </server>\n` };
}
