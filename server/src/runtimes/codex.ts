import { isObject } from "../../../shared/src/objects";
import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { firstIndexWhere } from "../text/counting";
import { dirname, relative } from "../files/paths";
import { FLAG, TEXT, TEXTS, wholeFrom } from "./kit/demands";
import { byDepth, isFirstOf, nearMiss, stringsIn } from "./kit/instructions";
import { inJson, scaled, sum } from "./kit/lines";
import { chosenTools, textsIn, usualLaunch } from "./kit/mcp";
import { described, LONGEST_NAME, skillFolders } from "./kit/shelves";
import { isRefusal, type Layout, type ListingEntry, type Runtime, type Site } from "./runtime";
import type { OfferingServer, SentServer, SentTool } from "./runtime";

const VERSION = "0.177.3";
const SEEN = `requests of Codex ${VERSION}`;
const MODEL = "gpt-6.3-astra";
const WINDOW = 272_000;
const BYTES_PER_TOKEN = 4;
/** Of these, the first that a folder has is the one that loads. */
const FILES = ["AGENTS.override.md", "AGENTS.md"];
/** Its own four skills: the bytes of their bare lines, and their descriptions. */
const BUILT_IN = { bytes: 190, descriptionChars: [565, 620, 100, 220], descriptions: { o200k_base: 306 } };
/** Of a server's instructions, beside its name. */
const SUMMARY_CHARS = 250;
/** It drops the other keywords of a tool's schema. */
const KEPT_KEYWORDS = /^(?:type|description|enum|const|required|items|additionalProperties|(?:any|one|all)Of|\$ref)$/;

export const codex: Runtime = {
  id: "codex",
  title: "Codex",
  model: MODEL,
  measured: { version: VERSION, bases: { [MODEL]: { o200k_base: 10_048 }, "gpt-5.5": { o200k_base: 7257 } } },
  marks: [".codex", ".agents/skills", ...FILES],
  loadsByName: [".codex", ".agents", ...FILES],
  limits: {
    instructions_chain_bytes: {
      value: 32_768,
      meaning: "Bytes that the AGENTS.md files from the root down to a folder share (project_doc_max_bytes).",
      source: SEEN,
    },
    listing_window_percent: {
      value: 2,
      meaning: "The skill listing's share of the window, at 4 bytes a token.",
      source: SEEN,
    },
    listing_description_chars: {
      value: 1024,
      meaning: "Characters of description that a skill's entry keeps, where descriptions are listed.",
      source: SEEN,
    },
    skill_bytes: { value: 40_000, meaning: "Of a larger skill, a read keeps only the two ends.", source: SEEN },
    plugin_skill_bytes: {
      value: 8000,
      meaning: "Bytes of a plugin's skill that are sent.",
      source: "a constant in Codex's source, whose reach is known from reports",
      secondHand: true,
    },
  },
  settings: {
    files: [".codex/config.toml"],
    userFiles: [".codex/config.toml"],
    model: ({ model }) => model,
    limits: ({ project_doc_max_bytes }) => ({ instructions_chain_bytes: project_doc_max_bytes }),
    strict: {
      demands: {
        model: TEXT,
        developer_instructions: TEXT,
        project_doc_max_bytes: wholeFrom(0),
        project_doc_fallback_filenames: TEXTS,
        "features.omit_skill_descriptions": FLAG,
      },
      otherwise: "does not start",
    },
  },
  instructions: {
    places: namesIn,
    userPlaces: FILES.map((name) => `.codex/${name}`),
    above: "repository",
    // AGENTS.md has many readers, and no form of rule that all of them load.
    onDemand: { files: /\/AGENTS\.md$/, skills: ".agents/skills" },
    loading(file) {
      const misplaced = nearMiss(file, "AGENTS.md", ".codex");
      if (misplaced || !isFirstOf(file, namesIn(file.site))) return misplaced;
      // The user's own file is outside the shared limit.
      if (file.isUsers) return { load: "always" };
      const frame = `# AGENTS.md instructions for ${dirname(file.path)}\n\n<INSTRUCTIONS>\n</INSTRUCTIONS>\n`;
      return { load: byDepth(file), frame, limits: ["instructions_chain_bytes"] };
    },
  },
  listings: [
    {
      keepsEqualNames: true,
      shelves: [
        {
          kind: "skill",
          folders: [".agents/skills", ".codex/skills"],
          tolerates: "unquoted",
          finds: skillFolders({ depth: 6, entersSkills: true, skipsLinkedFiles: true }),
          describe(card, site) {
            if (card.hasBom) return { cause: "it starts with a byte order mark", mend: "dropBom" };
            const entry = described(card, "unquoted", { longestName: LONGEST_NAME });
            if (isRefusal(entry)) return entry;
            const { policy } = site.valuesIn(`${dirname(card.path)}/agents/openai.yaml`);
            if (settingAt(policy, ["allow_implicit_invocation"]) === false) return undefined;
            const description = listsDescriptions(site) ? entry.description.replace(/\s+/g, " ").trim() : "";
            return { name: [pluginAround(site), entry.name].filter(Boolean).join(":"), description };
          },
          limits: ({ plugin }) => [plugin ? "plugin_skill_bytes" : "skill_bytes"],
        },
      ],
      line: lineOf,
      lay: layListing,
    },
    {
      shelves: [
        {
          kind: "subagent",
          folders: [".codex/agents"],
          tolerates: "valid",
          finds: ({ steps }) => steps.at(-1)!.endsWith(".toml") || undefined,
          describe: (card) => described(card, "valid"),
        },
      ],
      line: ({ name, description }) => inJson(`${name}: {\n${description.trim()}\n}\n`),
      lay: () => ({ framing: { name: "Built-in roles, listed with your first", fixed: { o200k_base: 465 } } }),
    },
  ],
  plugins: { manifest: ".codex-plugin/plugin.json", keys: { skill: "skills" } },
  mcp: {
    files: [".codex/config.toml"],
    userFiles: [".codex/config.toml"],
    key: "mcp_servers",
    launch(entry) {
      const token = textIn(entry.bearer_token_env_var);
      const headers = {
        ...textsIn(entry.http_headers ?? entry.headers),
        ...textsIn(entry.env_http_headers, (name) => `\${${name}}`),
        ...(token && { Authorization: `Bearer \${${token}}` }),
      };
      return usualLaunch({ ...entry, headers });
    },
    isOff: ({ entry }) => entry.enabled === false,
    send: sendServer,
    framing: (_, site) => [generationOf(site) < 5.6 && { name: "Tools for MCP resources", fixed: { o200k_base: 369 } }],
    advice: "List them as the server's enabled_tools in .codex/config.toml",
  },
  framing({ settings, plugin }) {
    const text = plugin ? undefined : textIn(settings.developer_instructions);
    return text ? [{ name: "developer_instructions", text }] : [];
  },
};

function namesIn({ settings }: Site): string[] {
  return [...FILES, ...stringsIn(settings.project_doc_fallback_filenames)];
}

function listsDescriptions({ settings }: Site): boolean {
  return settingAt(settings, ["features", "omit_skill_descriptions"]) === false;
}

/** A manifest at the project's root puts its name before every skill's, though the plugin itself does not load. */
function pluginAround(site: Site): string | undefined {
  const nameIn = (folder: string): string | undefined =>
    textIn(site.valuesIn(`${site.root}/${folder}/plugin.json`).name);
  return site.plugin ?? nameIn(".codex-plugin") ?? nameIn(".claude-plugin");
}

function lineOf({ name, description, folder, path }: ListingEntry): string {
  return `- ${name}: ${description && `${description} `}(file: r1/${relative(folder, path)})\n`;
}

/** Descriptions are shortened evenly. If the bare lines overflow too, the last skills vanish. */
function layListing(entries: ListingEntry[], lines: string[], site: Site): Layout {
  const builtIn = listsDescriptions(site) ? BUILT_IN.descriptionChars : [];
  const builtInAt = (most: number): number => sum(builtIn.map((chars) => Math.min(chars, most)));
  const linesAt = (most: number): string[] =>
    entries.map((entry) => lineOf({ ...entry, description: entry.description.slice(0, most) }));
  const sizeAt = (most: number): number => BUILT_IN.bytes + builtInAt(most) + Buffer.byteLength(linesAt(most).join(""));
  const framingAt = (most: number): Layout["framing"] => ({
    name: "Skill folders",
    text: [...new Set(entries.map(({ folder }) => `- \`r1\` = \`${folder}\`\n`))].join(""),
    fixed: scaled(BUILT_IN.descriptions, builtInAt(most) / sum(BUILT_IN.descriptionChars)),
  });

  const share = site.limit("listing_window_percent");
  const value = Math.floor((Math.max(WINDOW, site.window) * BYTES_PER_TOKEN * (share?.value ?? 0)) / 100);
  const size = sizeAt(Infinity);
  if (!share || size <= value) return { framing: framingAt(Infinity) };
  const longest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  const most = Math.max(0, firstIndexWhere(longest, (chars) => sizeAt(chars) > value) - 1);
  let room = value - BUILT_IN.bytes;
  const kept = linesAt(most).map((line) => ((room -= Buffer.byteLength(line)) < 0 ? "" : line));
  const gone = kept.filter((line) => !line).length;
  const outcome = gone > 0 ? `it silently leaves out ${gone} of them` : `descriptions are cut at ${most} characters`;
  return {
    lines: kept,
    framing: framingAt(most),
    overflow: { size, budget: { ...share, value }, unit: "bytes", outcome },
  };
}

/** 5.5 for gpt-5.5, and zero for another maker's model. */
function generationOf({ model = MODEL }: Site): number {
  return Number(/^gpt-(\d+(?:\.\d+)?)/.exec(model)?.[1] ?? 0);
}

/** A server is a namespace. Models that can search are sent only its name and a summary. */
function sendServer({ name, entry, instructions = "", tools: offered }: OfferingServer, site: Site): SentServer {
  const safe = (text: string): string => text.replace(/\W/g, "_");
  const namespace = `mcp__${safe(name)}`;
  const load = generationOf(site) >= 5.5 ? "deferred" : "always";
  const tools = chosenTools(offered, entry.enabled_tools, entry.disabled_tools).map((tool): SentTool => {
    const parameters = { properties: {}, ...(plainSchema(tool.parameters) as object) };
    const json = {
      type: "function",
      name: safe(tool.name),
      description: tool.description ?? "",
      strict: false,
      parameters,
    };
    return { tool, name: `${namespace}__${json.name}`, load, json };
  });
  if (tools.length === 0) return { tools };
  if (load === "always") {
    return { tools, instructions: JSON.stringify({ type: "namespace", name: namespace, description: instructions }) };
  }
  const summary = instructions.trim().split("\n", 1)[0]!.slice(0, SUMMARY_CHARS);
  return { tools, mention: { text: `- ${namespace}${summary && `: ${summary}`}\n` } };
}

function plainSchema(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(plainSchema);
  if (!isObject(schema)) return schema;
  const entries = Object.entries(schema).flatMap(([keyword, value]): [string, unknown][] => {
    if (!["properties", "$defs", "definitions"].includes(keyword) || !isObject(value))
      return KEPT_KEYWORDS.test(keyword) ? [[keyword, plainSchema(value)]] : [];
    return [[keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, plainSchema(inner)]))]];
  });
  return Object.fromEntries(entries);
}
