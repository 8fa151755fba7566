import { textIn } from "../documents/card";
import { dirname, isWithin, nameOf, relative } from "../files/paths";
import measured from "./bases/pi.json";
import { COMPACTION_SIZES } from "./kit/dials";
import { isFirstOf, stringsIn } from "./kit/instructions";
import { escapeXml, skillElement } from "./kit/lines";
import { matchesName, resourceTools, textsIn } from "./kit/mcp";
import { isMainCheckouts, settingPath } from "./kit/places";
import { described, isHiddenFromModel, skillFolders } from "./kit/shelves";
import { MAIN_PROMPT } from "./runtime";
import type { MeasuredBases, OfferingServer, Runtime, SentServer, SentTool, Site, Values } from "./runtime";

const SEEN = `requests of pi ${measured.version}`;
const MODEL = "claude-sonnet-4-5";
const FILES = ["AGENTS.override.md", "AGENTS.md", "CLAUDE.md"];
const DEFAULT_TOOLS = ["read", "bash", "edit", "write"];
const CODEMODE_TOOL = { name: "The codemode tool", fixed: { o200k_base: 495, "claude-3": 558, "claude-4.7": 745 } };
const SEARCH_TOOL = { name: "The tool_search tool", fixed: { o200k_base: 196, "claude-3": 229, "claude-4.7": 315 } };

const inSkillFolders = skillFolders({ depth: Infinity, anyCase: true });

export const pi: Runtime = {
  id: "pi",
  title: "pi",
  model: MODEL,
  base: {
    measured: measured as MeasuredBases,
    modelLike: () => MODEL,
    essential: /^(?:read|bash|powershell|edit|write|grep|find|ls)$/,
    sections: { [MAIN_PROMPT]: { isSent: (site) => !promptFile(site, "SYSTEM.md") } },
    shareOf: () => 1,
  },
  marks: [".pi"],
  loadsByName: [".pi"],
  limits: {
    skill_bytes: { value: 51_200, meaning: "Bytes of a skill that one read returns.", source: SEEN },
    skill_lines: { value: 2000, meaning: "Lines of a skill that one read returns.", source: SEEN },
  },
  home: { folder: ".pi/agent", variable: "PI_CODING_AGENT_DIR" },
  settings: {
    files: [".pi/settings.json"],
    userFiles: [".pi/agent/settings.json"],
    model: ({ defaultModel }) => defaultModel,
    window: (model) => model === MODEL && 1_000_000,
    strict: { isPlainJson: true, demands: {}, otherwise: "ignores the whole file" },
  },
  context: {
    compaction: {
      path: () => ["compaction", "reserveTokens"],
      sizes: COMPACTION_SIZES,
      valueFor: (size, { window }) => window - size,
      sizeOf: (reserve, { window }) => window - Number(reserve) || undefined,
    },
    // The summary, and keepRecentTokens.
    keeps: { tokens: 24_000, share: 0 },
  },
  hiding: {
    // The model needs a way to read a skill.
    isHidden: (kind, name, site) =>
      !(kind === "tool" ? [name] : ["read", "bash"]).some((tool) => toolsOf(site).has(tool)),
    settingFor: (kind, name) => (kind === "tool" ? { path: ["defaultTools"], entry: `-${name}` } : undefined),
  },
  instructions: {
    places: () => FILES,
    userPlaces: FILES.map((name) => `.pi/agent/${name}`),
    named: (site) => [promptFile(site, "SYSTEM.md"), promptFile(site, "APPEND_SYSTEM.md")],
    above: "everywhere",
    heading: { o200k_base: 14, "claude-3": 20, "claude-4.7": 27 },
    loading(file) {
      const { name, path, site } = file;
      if (name.endsWith("SYSTEM.md") && path === promptFile(site, name)) {
        return { load: "always", frame: name === "SYSTEM.md" ? undefined : "<addendum>\n</addendum>\n\n" };
      }
      const frame = `<project_instructions path="${file.path}">\n</project_instructions>\n`;
      return isFirstOf(file, FILES) && file.isTopLevel() && !isMainCheckouts(site, path)
        ? { load: "always", frame }
        : undefined;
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
          named: (site) =>
            skillRules(site).flatMap(({ sign, path }) => (!sign && path && !path.includes("*") ? path : [])),
          // In the folder that it shares with others, a lone file is no skill.
          finds: (place, site) =>
            (!place.folder.endsWith("/.agents/skills") && /^[^/]+\.md$/.test(place.steps.join("/"))) ||
            inSkillFolders(place, site),
          describe: (card, site) =>
            isHiddenFromModel(card) || isTakenOut(card.path, site) ? undefined : described(card),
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
      const using = (exposure: string): OfferingServer[] =>
        servers.filter(({ entry, tools }) => tools.some(({ name }) => exposureOf(entry, name) === exposure));
      return [
        using("codemode").length > 0 && CODEMODE_TOOL,
        using("deferred").length > 0 && SEARCH_TOOL,
        resourceTools(using("direct"), { o200k_base: 382, "claude-3": 445, "claude-4.7": 609 }),
      ];
    },
  },
};

/** The project's, else the user's. */
function promptFile(site: Site, name: string): string | undefined {
  return [`${site.root}/.pi/${name}`, site.inHome(`.pi/agent/${name}`)].find((path) => path && site.exists(path));
}

/** In each layer, plain names replace the choice below, and then `+name` and `-name` change it. */
function toolsOf({ layers }: Site): Set<string> {
  let tools = new Set(DEFAULT_TOOLS);
  for (const { values } of layers.filter(({ values }) => Array.isArray(values.defaultTools))) {
    const entries = stringsIn(values.defaultTools);
    const plain = entries.filter((entry) => !/^[+-]/.test(entry));
    if (plain.length > 0 || entries.length === 0) tools = new Set(plain);
    for (const entry of entries) {
      if (entry.startsWith("+")) tools.add(entry.slice(1));
      if (entry.startsWith("-")) tools.delete(entry.slice(1));
    }
  }
  return tools;
}

/** The entries of `skills`. Each counts from the folder of its own settings file. */
function skillRules(site: Site): { sign: string; typed: string; path?: string; folder: string }[] {
  return site.layers.flatMap(({ name, values }) =>
    stringsIn(values.skills).map((entry) => {
      const [typed, folder] = [entry.replace(/^[!+-]/, ""), dirname(name)];
      return { sign: entry.slice(0, -typed.length), typed, folder, path: settingPath(site, folder, typed) };
    }),
  );
}

/** `!` takes out what a glob matches, `+` puts one back, and `-` takes one out whatever else is said. */
function isTakenOut(file: string, site: Site): boolean {
  const has = (wanted: string): boolean =>
    skillRules(site).some(({ sign, typed, path, folder }) => {
      if (sign !== wanted || (isWithin(site.root, file) && !isWithin(site.root, folder) && sign === "!")) return false;
      const spellings = (each: string): string[] => [each, relative(folder, each), nameOf(each)];
      return [file, dirname(file)].some((each) =>
        sign === "!" ? spellings(each).some((name) => matchesName(name, typed)) : each === path,
      );
    });
  return has("-") || (has("!") && !has("+"));
}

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
