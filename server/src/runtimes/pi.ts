import { textIn } from "../documents/card";
import { isFirstOf } from "./kit/instructions";
import { escapeXml, skillElement } from "./kit/lines";
import { matchesName, textsIn } from "./kit/mcp";
import { described, isHiddenFromModel, skillFolders } from "./kit/shelves";
import type { OfferingServer, Runtime, SentServer, SentTool, Values } from "./runtime";

const VERSION = "1.10.0";
const SEEN = `requests of pi ${VERSION}`;
const MODEL = "claude-sonnet-4-5";
const FILES = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"];
const ADDENDUM = ".pi/APPEND_SYSTEM.md";

const inSkillFolders = skillFolders({ depth: Infinity, anyCase: true });

export const pi: Runtime = {
  id: "pi",
  title: "pi",
  model: MODEL,
  measured: { version: VERSION, bases: { [MODEL]: { o200k_base: 1290, "claude-3": 1480 } } },
  marks: [".pi"],
  loadsByName: [".pi"],
  limits: {
    skill_bytes: { value: 51_200, meaning: "Bytes of a skill that one read returns.", source: SEEN },
    skill_lines: { value: 2000, meaning: "Lines of a skill that one read returns.", source: SEEN },
  },
  settings: {
    files: [".pi/settings.json"],
    userFiles: [".pi/agent/settings.json"],
    model: ({ defaultModel }) => defaultModel,
  },
  instructions: {
    places: () => [ADDENDUM, ...FILES],
    userPlaces: [".pi/agent/AGENTS.md", ".pi/agent/APPEND_SYSTEM.md"],
    above: "everywhere",
    heading: { o200k_base: 14, "claude-3": 20, "claude-4.7": 27 },
    loading(file) {
      if (file.relativePath === ADDENDUM) return { load: "always", frame: "<addendum>\n</addendum>\n\n" };
      const frame = `<project_instructions path="${file.path}">\n</project_instructions>\n`;
      return file.isUsers || (file.isTopLevel() && isFirstOf(file, FILES)) ? { load: "always", frame } : undefined;
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".pi/skills", ".agents/skills"],
          userFolders: [".pi/agent/skills", ".agents/skills"],
          tolerates: "valid",
          // Only in its own folder is a lone file a skill.
          finds: (place, site) =>
            (place.folder.includes("/.pi/") && /^[^/]+\.md$/.test(place.steps.join("/"))) ||
            inSkillFolders(place, site),
          describe: (card) => (isHiddenFromModel(card) ? undefined : described(card, "valid")),
          limits: () => ["skill_bytes", "skill_lines"],
        },
      ],
      line: ({ name, description, path }) =>
        skillElement({ name: escapeXml(name), description: escapeXml(description), location: path }, "  "),
      lay: () => ({
        framing: { name: "Heading of the skills", fixed: { o200k_base: 65, "claude-3": 74, "claude-4.7": 106 } },
      }),
    },
  ],
  mcp: {
    files: [".pi/mcp.json"],
    userFiles: [".pi/agent/mcp.json"],
    key: "mcpServers",
    isOff: ({ entry }) => entry.enabled === false,
    send: sendServer,
    framing(servers) {
      const uses = (exposure: string, among = servers): boolean =>
        among.some(({ entry, tools }) => tools.some(({ name }) => exposureOf(entry, name) === exposure));
      return [
        uses("codemode") && {
          name: "The codemode tool",
          fixed: { o200k_base: 495, "claude-3": 558, "claude-4.7": 745 },
        },
        uses("deferred") && {
          name: "The tool_search tool",
          fixed: { o200k_base: 196, "claude-3": 229, "claude-4.7": 315 },
        },
        uses(
          "direct",
          servers.filter(({ resources }) => resources),
        ) && {
          name: "Tools for MCP resources",
          fixed: { o200k_base: 382, "claude-3": 445, "claude-4.7": 609 },
        },
      ];
    },
    advice: 'Give only those "direct" in the server\'s toolExposure in .pi/mcp.json',
  },
  notes: (site) =>
    site.textOf(`${site.root}/.pi/SYSTEM.md`) ? [".pi/SYSTEM.md replaces pi's own prompt, and is not counted."] : [],
};

/** A tool's own name beats a pattern, and both beat the server's setting. */
function exposureOf({ exposure, toolExposure }: Values, tool: string): string {
  const rules = Object.entries(textsIn(toolExposure));
  const rule = rules.find(([name]) => name === tool) ?? rules.find(([pattern]) => matchesName(tool, pattern));
  return (rule?.[1] ?? textIn(exposure) ?? "codemode").replace("codemode-deferred", "codemode");
}

function sendServer({ name: server, entry, tools: offered }: OfferingServer): SentServer {
  const namespace = `mcp__${server}`.replace(/\W/g, "_");
  const tools = offered.flatMap((tool): SentTool[] => {
    const exposure = exposureOf(entry, tool.name);
    if (exposure === "hidden") return [];
    const name = `${namespace}__${tool.name.replace(/\W/g, "_")}`;
    const description = tool.description ?? `MCP tool ${tool.name} from server ${server}`;
    const input_schema = { properties: {}, required: [], ...tool.parameters, title: undefined };
    const json = { name, description, eager_input_streaming: true, input_schema };
    return [{ tool, name, load: exposure === "direct" ? "always" : "deferred", json }];
  });
  if (tools.every(({ load }) => load === "always")) return { tools };
  // The first request goes out before the server has connected, and says so.
  const connecting = { o200k_base: 20, "claude-3": 21, "claude-4.7": 27 };
  const isScripted = offered.some(({ name }) => exposureOf(entry, name) === "codemode");
  const text = `- ${[namespace, textIn(entry.description)].filter(Boolean).join(": ")}\n`;
  return { tools, mention: { text, fixed: isScripted ? connecting : undefined } };
}
