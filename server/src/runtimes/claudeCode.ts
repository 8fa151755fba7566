import { settingAt } from "../../../shared/src/settingsTree";
import { textIn, type Card } from "../documents/card";
import { AS_MARKDOWN } from "../documents/instructions";
import { globMatcher } from "../text/globs";
import { tokenizerOfModel } from "../text/tokenizers";
import { cutBy } from "./kit/cut";
import { FRACTION, LIST, MAPPING, oneOf, TEXT, TEXTS, wholeFrom } from "./kit/demands";
import { byDepth, globsIn, levelsUnder, nearMiss, stringsIn } from "./kit/instructions";
import { escapeXml, sum } from "./kit/lines";
import { matchesName } from "./kit/mcp";
import { described, markdownFiles, pathName, skillFolders } from "./kit/shelves";
import {
  isRefusal,
  type Candidate,
  type Cut,
  type Description,
  type Layout,
  type Limit,
  type ListingEntry,
  type Loading,
  type OfferingServer,
  type Refusal,
  type Runtime,
  type SentServer,
  type SentTool,
  type Site,
  type Values,
} from "./runtime";

const VERSION = "2.1.358";
const SEEN = `requests of Claude Code ${VERSION}`;
const DOCS = "Claude Code documentation, August 2026";
const MODEL = "claude-opus-5-6";
const MEMORY_FILES = ["CLAUDE.md", "CLAUDE.local.md"];
/** What its own skills take of the listing whatever happens. */
const BUILT_IN_CHARS = 6316;
const STAND_IN_CHARS = 100;
/** Of the description of an MCP tool that is sent on every call. */
const LOADED_DESCRIPTION_CHARS = 4096;

const inSkillFolders = skillFolders({ depth: 1, entersSkills: true, entersDotFolders: true });

export const claudeCode: Runtime = {
  id: "claude-code",
  title: "Claude Code",
  model: MODEL,
  measured: {
    version: VERSION,
    bases: {
      [MODEL]: { o200k_base: 10_858, "claude-4.7": 16_540 },
      "claude-sonnet-4-5": { o200k_base: 18_879, "claude-3": 20_800 },
    },
  },
  marks: [".claude", ".claude-plugin", ".mcp.json", ...MEMORY_FILES],
  loadsByName: [".claude", ".mcp.json", ...MEMORY_FILES],
  claims: [".claude", ...MEMORY_FILES],
  limits: {
    instructions_advice_lines: { value: 200, meaning: "Advised lines in a CLAUDE.md.", source: DOCS },
    instructions_advice_chars: {
      value: 40_000,
      meaning: "Characters in a CLAUDE.md above which it warns at the start.",
      source: "anthropics/claude-code#2766",
      secondHand: true,
    },
    instructions_file_bytes: { value: 4 * 1024 * 1024, meaning: "A larger CLAUDE.md is not loaded.", source: DOCS },
    memory_lines: { value: 200, meaning: "Lines of MEMORY.md that load.", source: DOCS },
    memory_bytes: { value: 25_000, meaning: "Bytes of MEMORY.md that load.", source: DOCS },
    import_hops: { value: 4, meaning: "How deep @ imports are followed.", source: SEEN },
    listing_window_percent: {
      value: 1,
      meaning:
        "The share of the window for listing skills and commands: 30,000 characters, or 8,000 before Claude 4.7.",
      source: SEEN,
    },
    listing_description_chars: {
      value: 1536,
      meaning: "Characters of description and when_to_use that a skill's entry keeps.",
      source: SEEN,
    },
    skill_compacted_chars: {
      value: 20_000,
      meaning: "Characters of a used skill or command that are sent again after a compaction.",
      source: SEEN,
      ofBody: true,
      occasion: "after a compaction",
    },
    mcp_description_chars: {
      value: 16_384,
      meaning: "Characters of an MCP tool's description that are sent. Without tool search, 4,096.",
      source: SEEN,
    },
    mcp_instructions_chars: {
      value: 4096,
      meaning: "Characters of an MCP server's instructions that are sent.",
      source: SEEN,
    },
  },
  settings: {
    files: [".claude/settings.json", ".claude/settings.local.json"],
    userFiles: [".claude/settings.json"],
    model: ({ model }) => (model === "haiku" ? "claude-haiku-4-5" : model === "default" ? undefined : model),
    limits: ({ skillListingBudgetFraction, skillListingMaxDescChars, env }) => ({
      listing_window_percent: 100 * Number(skillListingBudgetFraction),
      listing_description_chars: skillListingMaxDescChars,
      mcp_description_chars: searchesTools(env) ? descriptionChars(env, NaN) : descriptionChars(env),
    }),
    strict: {
      isPlainJson: true,
      demands: {
        model: TEXT,
        outputStyle: TEXT,
        claudeMdExcludes: TEXTS,
        skillOverrides: MAPPING,
        "skillOverrides.*": oneOf("on", "name-only", "user-invocable-only", "off"),
        skillListingBudgetFraction: FRACTION,
        skillListingMaxDescChars: wholeFrom(1),
        env: MAPPING,
        enabledPlugins: MAPPING,
        "permissions.deny": LIST,
      },
      otherwise: "ignores the whole file",
    },
  },
  instructions: {
    places: ({ settings }) => [
      ...[
        "CLAUDE.md",
        ".claude/CLAUDE.md",
        ".claude/rules/**/*.md",
        "CLAUDE.local.md",
        "AGENTS.md",
        ".claude/AGENTS.md",
      ],
      ...(settings.outputStyle ? [".claude/output-styles/*.md"] : []),
    ],
    userPlaces: [".claude/CLAUDE.md", ".claude/rules/**/*.md"],
    above: "everywhere",
    onDemand: {
      files: /\/CLAUDE\.md$|\/\.claude\//,
      skills: ".claude/skills",
      rule: { path: (slug) => `.claude/rules/${slug}.md`, keys: (paths) => ({ paths }) },
    },
    heading: { o200k_base: 48, "claude-3": 56, "claude-4.7": 86 },
    loading(file) {
      const loading = loadingOf(file);
      const excludes = loading && stringsIn(file.site.settings.claudeMdExcludes).filter(Boolean);
      return excludes && globMatcher(excludes)(file.path) ? undefined : loading;
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".claude/skills"],
          tolerates: "lax",
          finds: (place, site) =>
            place.steps.join() === "SKILL.md" && !site.plugin
              ? { cause: "a SKILL.md must be in a folder of its own, inside the skills folder" }
              : inSkillFolders(place, site),
          describe(card, site) {
            const alias = textIn(card.fields.name);
            const isShown = alias && alias !== card.stem && !/\s/.test(alias);
            const entry = invocable(card, site, card.stem, "Skill");
            return entry && { ...entry, suffix: isShown ? ` (${qualified(alias, site)})` : undefined };
          },
          limits: () => ["skill_compacted_chars"],
        },
        {
          kind: "command",
          folders: [".claude/commands"],
          tolerates: "lax",
          finds: markdownFiles,
          describe: (card, site, place) => invocable(card, site, pathName(place, ":") || card.stem, "Custom command"),
          limits: () => ["skill_compacted_chars"],
        },
      ],
      line: ({ name, suffix = "", description }) =>
        description ? `- ${name}${suffix}: ${escapeXml(description, /[<>]/g)}\n` : `- ${name}\n`,
      lay: layListing,
    },
    {
      shelves: [
        { kind: "subagent", folders: [".claude/agents"], tolerates: "lax", finds: markdownFiles, describe: subagent },
      ],
      line: ({ name, description, suffix }) => `- ${name}: ${description}${suffix}\n`,
    },
  ],
  plugins: {
    manifest: ".claude-plugin/plugin.json",
    marketplace: ".claude-plugin/marketplace.json",
    keys: { skill: "skills", command: "commands", subagent: "agents" },
  },
  mcp: {
    files: [".mcp.json"],
    userFiles: [".claude.json"],
    key: "mcpServers",
    isOff: ({ name }, { settings }) => stringsIn(settings.disabledMcpjsonServers).includes(name),
    send: sendServer,
    framing: (servers, { settings }) => [
      servers.some(({ instructions }) => instructions) && {
        name: "Heading of the MCP instructions",
        fixed: { o200k_base: 22, "claude-3": 25, "claude-4.7": 37 },
      },
      servers.some(({ resources }) => resources) && {
        name: "Tools for MCP resources",
        fixed: searchesTools(settings.env)
          ? { o200k_base: 19, "claude-3": 26, "claude-4.7": 38 }
          : { o200k_base: 469, "claude-3": 539, "claude-4.7": 724 },
      },
    ],
    advice: "Leave ENABLE_TOOL_SEARCH and alwaysLoad unset, or list the others under permissions.deny",
  },
  framing: ({ settings, model }) =>
    searchesTools(settings.env) || model !== MODEL
      ? []
      : [
          {
            name: "Built-in tools that tool search would defer",
            fixed: { o200k_base: 6925, "claude-3": 7720, "claude-4.7": 10_400 },
            advice: "Remove ENABLE_TOOL_SEARCH from env in .claude/settings.json",
          },
        ],
  notes({ settings, plugin }) {
    const enabled = Object.entries(settings.enabledPlugins ?? {}).flatMap(([name, isOn]) => (isOn ? name : []));
    return enabled.length > 0 && !plugin ? [`These plugins are enabled, and not counted: ${enabled.join(", ")}.`] : [];
  },
};

function loadingOf(file: Candidate): Loading | Refusal | undefined {
  const { name, path, site } = file;
  const levels = path.endsWith(`/.claude/${name}`) ? 1 : 0;
  if (name === "CLAUDE.md" || (name === "CLAUDE.local.md" && levels === 0))
    return asMemory(path, byDepth(file, levels));
  if (name === "AGENTS.md") {
    const isReplaced = [...MEMORY_FILES, ".claude/CLAUDE.md"].some((other) => file.hasAtOrAbove(other));
    return isReplaced ? undefined : asMemory(path, byDepth(file, levels));
  }
  if (/\/\.claude\/(?:agent-memory(?:-local)?\/[^/]+|projects\/[^/]+\/memory)\/MEMORY\.md$/.test(path)) {
    return { load: "on_activation", limits: ["memory_lines", "memory_bytes"] };
  }
  if (path.endsWith(`/.claude/output-styles/${name}`)) {
    const isChosen = (textIn(file.frontmatter().name) ?? name.replace(/\.md$/, "")) === site.settings.outputStyle;
    return isChosen ? { load: "always", dropsFrontmatter: true } : undefined;
  }
  const ruleLevels = levelsUnder(file, ".claude/rules");
  if (ruleLevels === undefined) return nearMiss(file, "CLAUDE.md") ?? nearMiss(file, "CLAUDE.local.md", ".claude");
  if (!name.endsWith(".md"))
    return { cause: "a rule must end in .md", mend: { moveTo: name.replace(/\.\w+$/, ".md") } };
  return {
    ...asMemory(path, isScoped(file.frontmatter()) ? "on_activation" : byDepth(file, ruleLevels)),
    advice: "Add paths: with the globs that it is about",
  };
}

function isScoped({ paths }: Values): boolean {
  return globsIn(paths).some((glob) => glob !== "**");
}

function asMemory(path: string, load: Loading["load"]): Loading {
  const frame = (file: string): string =>
    `\n\nContents of ${file} (project instructions, checked into the codebase):\n\n`;
  return {
    load,
    frame: frame(path),
    dropsFrontmatter: true,
    dropsHtmlComments: true,
    imports: {
      ...AS_MARKDOWN,
      skips: /\.(?:png|jpe?g|gif|webp|ico|pdf|zip)$/i,
      frame,
    },
    limits: ["instructions_advice_lines", "instructions_advice_chars", "instructions_file_bytes"],
  };
}

function qualified(name: string, { plugin }: Site): string {
  return plugin ? `${plugin}:${name}` : name;
}

/** A skill or a command. With no description that can be read, the body's first line stands in. */
function invocable({ fields, opening }: Card, site: Site, ownName: string, fallback: string): Description | undefined {
  const name = qualified(ownName, site);
  const override = settingAt(site.settings, ["skillOverrides", name]);
  if (
    textIn(fields["disable-model-invocation"]) === "true" ||
    override === "off" ||
    override === "user-invocable-only"
  ) {
    return undefined;
  }
  const line = opening
    .split("\n", 1)[0]!
    .replace(/^#+\s+/, "")
    .trim();
  const standIn = line.length > STAND_IN_CHARS ? `${line.slice(0, STAND_IN_CHARS - 3)}...` : line || fallback;
  const parts = [textIn(fields.description)?.trim() || standIn, textIn(fields.when_to_use)?.trim()];
  return {
    name,
    description:
      override === "name-only"
        ? ""
        : parts
            .filter(Boolean)
            .join(" - ")
            .replace(/\s*\n\s*/g, " "),
    load: isScoped(fields) ? "on_activation" : "always",
  };
}

function subagent(card: Card, site: Site): Description | Refusal {
  const entry = described(card, "lax", { name: !site.plugin });
  if (isRefusal(entry)) return entry;
  const namesIn = (value: unknown): string[] =>
    stringsIn(value).flatMap((each) => each.match(/[^\s,(]+(?:\([^)]*\))?/g) ?? []);
  const [allowed, denied] = [namesIn(card.fields.tools), namesIn(card.fields.disallowedTools)];
  const tools =
    allowed.length > 0 && !allowed.includes("*")
      ? allowed.filter((tool) => !denied.includes(tool)).join(", ")
      : `All tools${denied.length > 0 ? ` except ${denied.join(", ")}` : ""}`;
  return {
    name: qualified(entry.name, site),
    description: entry.description.replaceAll("\\n", "\n"),
    suffix: ` (Tools: ${tools})`,
  };
}

/** Every name stays. In order, each description that still fits is kept. */
function layListing(entries: ListingEntry[], lines: string[], site: Site): Layout {
  const budget = listingBudget(site);
  const size = BUILT_IN_CHARS + sum(lines.map(({ length }) => length));
  if (!budget || size <= budget.value) return {};
  const names = entries.map(({ name }) => `- ${name}\n`);
  let room = budget.value - BUILT_IN_CHARS - sum(names.map(({ length }) => length));
  const kept = lines.map((line, index) => {
    const extra = line.length - names[index]!.length;
    if (extra > room) return names[index]!;
    room -= extra;
    return line;
  });
  const bare = kept.filter((line, index) => line !== lines[index]).length;
  const outcome = `it silently sends only the name of ${bare} of them`;
  return { lines: kept, overflow: { size, budget, unit: "chars", outcome } };
}

function listingBudget(site: Site): Limit | undefined {
  const share = site.limit("listing_window_percent");
  const [window, charsPerToken] = tokenizerOfModel(site.model!).name === "claude-3" ? [200_000, 4] : [1_000_000, 3];
  const set = Number(settingAt(site.settings, ["env", "SLASH_COMMAND_TOOL_CHAR_BUDGET"]));
  return (
    share && { ...share, value: set || Math.floor((Math.max(window, site.window) * charsPerToken * share.value) / 100) }
  );
}

function searchesTools(env: unknown): boolean {
  return !/^(?:false|0|auto.*)$/i.test(textIn(settingAt(env, ["ENABLE_TOOL_SEARCH"])) ?? "");
}

function descriptionChars(env: unknown, byDefault = LOADED_DESCRIPTION_CHARS): number {
  return Number(settingAt(env, ["CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH"])) || byDefault;
}

function sendServer(server: OfferingServer, site: Site): SentServer {
  const { settings, plugin } = site;
  const title = plugin ? `plugin:${plugin}:${server.name}` : server.name;
  const safe = (name: string): string => name.replace(/[^\w-]/g, "_");
  const prefix = `mcp__${safe(title)}`;
  const denied = stringsIn(settingAt(settings, ["permissions", "deny"]));
  const marked = (text = "", cut?: Cut): string => (cut && cut.kept !== text ? `${cut.kept}… [truncated]` : text);
  const tools = server.tools.flatMap((tool): SentTool[] => {
    const name = `${prefix}__${safe(tool.name)}`;
    if (denied.some((rule) => rule === prefix || matchesName(name, rule))) return [];
    const isLoaded = !searchesTools(settings.env) || server.entry.alwaysLoad || tool.meta?.["anthropic/alwaysLoad"];
    const most = isLoaded ? descriptionChars(settings.env) : Infinity;
    const cut = cutBy(site, "mcp_description_chars", tool.description ?? "", { most });
    const json = { name, description: marked(tool.description, cut), input_schema: tool.parameters };
    return [{ tool, name, load: isLoaded ? "always" : "deferred", json, cut }];
  });
  const cut = cutBy(site, "mcp_instructions_chars", server.instructions ?? "");
  const instructions = marked(server.instructions, cut);
  return {
    instructions: instructions && `## ${title}\n${escapeXml(instructions, /</g)}\n\n`,
    tools,
    mention: { text: tools.map(({ name, load }) => (load === "deferred" ? `${name}\n` : "")).join("") },
    cut,
  };
}
