import { sumOf, sum, maxOf } from "../../../shared/src/collections";
import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { dirname, relative } from "../files/paths";
import { firstIndexWhere } from "../text/counting";
import { base } from "./codex/base";
import { mcp } from "./codex/mcp";
import { hiding, isOffByPath, listsDescriptions, MODEL, promptFileOf, settings, WINDOW } from "./codex/settings";
import { builtInsOf } from "./kit/base";
import { COMPACTION_SIZES, sizeDial, TOOL_OUTPUT } from "./kit/dials";
import { byDepth, isFirstOf, nearMiss, stringsIn } from "./kit/instructions";
import { inJson, scaled } from "./kit/lines";
import { foldersInHome, valuesInHome } from "./kit/places";
import { entriesIn, hooksNote } from "./kit/settings";
import { described, LONGEST_NAME, skillFolders } from "./kit/shelves";
import { isRefusal, type Layout, type ListingEntry, type Runtime, type Site } from "./runtime";

const SEEN = `requests of Codex ${base.measured.version}`;
const BYTES_PER_TOKEN = 4;
/** Of these, the first that a folder has is the one that loads. */
const FILES = ["AGENTS.override.md", "AGENTS.md"];
/** Its own four skills: the bytes of their bare lines, and their descriptions. */
const BUILT_IN = { bytes: 190, descriptionChars: [565, 620, 100, 220], descriptions: { o200k_base: 306 } };

export const codex: Runtime = {
  id: "codex",
  title: "Codex",
  model: MODEL,
  base,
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
  home: { folder: ".codex", variable: "CODEX_HOME" },
  settings,
  hiding,
  context: {
    compaction: sizeDial(
      "model_auto_compact_token_limit",
      COMPACTION_SIZES.filter((size) => size < WINDOW),
    ),
    caps: [
      {
        ...TOOL_OUTPUT,
        ...sizeDial("tool_output_token_limit", [9600, 19_200, 28_800], 4.8),
        tools: /./,
        leaves: "both ends without the middle",
      },
    ],
  },
  instructions: {
    places: namesIn,
    userPlaces: FILES.map((name) => `.codex/${name}`),
    named: (site) => [promptFileOf(site)],
    above: "repository",
    // AGENTS.md has many readers, and no form of rule that all of them load.
    startsInFolder: true,
    loading(file) {
      if (file.path === promptFileOf(file.site)) return { load: "always" };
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
            const entry = described(card, { longestName: LONGEST_NAME });
            if (isRefusal(entry)) return entry;
            const { policy } = site.valuesIn(`${dirname(card.path)}/agents/openai.yaml`);
            if (settingAt(policy, ["allow_implicit_invocation"]) === false || isOffByPath(card.path, site))
              return undefined;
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
          describe: (card) => described(card),
        },
      ],
      configured: ({ settings }) =>
        entriesIn(settings.agents).flatMap(([name, role]) => {
          const description = textIn(settingAt(role, ["description"]));
          return description ? { name, description } : [];
        }),
      line: ({ name, description }) => inJson(`${name}: {\n${description.trim()}\n}\n`),
      lay: () => ({ framing: { name: "Built-in roles, listed with your first", fixed: { o200k_base: 465 } } }),
    },
  ],
  plugins: {
    manifest: ".codex-plugin/plugin.json",
    takesAgentPlugins: true,
    keys: { skill: "skills" },
    enabled: enabledPlugins,
  },
  mcp,
  framing({ settings, plugin }) {
    const text = plugin ? undefined : textIn(settings.developer_instructions);
    return text ? [{ name: "developer_instructions", text }] : [];
  },
  notes(site) {
    const files = [site.valuesIn(`${site.root}/.codex/hooks.json`), valuesInHome(site, ".codex/hooks.json")];
    return hooksNote([site.settings, ...files], ["SessionStart", "UserPromptSubmit"]);
  },
};

/** It keeps each in a folder for its version. */
function enabledPlugins(site: Site): { id: string; root?: string }[] {
  return entriesIn(site.settings.plugins).flatMap(([id, entry]) => {
    if (settingAt(entry, ["enabled"]) === false) return [];
    const versions = foldersInHome(site, `.codex/plugins/cache/${id.split("@").reverse().join("/")}`);
    return { id, root: versions.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })).at(-1)?.path };
  });
}

function namesIn({ settings }: Site): string[] {
  return [...FILES, ...stringsIn(settings.project_doc_fallback_filenames)];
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
  const hasOwn = builtInsOf({ base, hiding }, site, []).some(({ part }) => part.kind === "skill");
  const builtIn = hasOwn && listsDescriptions(site) ? BUILT_IN.descriptionChars : [];
  const builtInAt = (most: number): number => sumOf(builtIn, (chars) => Math.min(chars, most));
  const linesAt = (most: number): string[] =>
    entries.map((entry) => lineOf({ ...entry, description: entry.description.slice(0, most) }));
  const sizeAt = (most: number): number => BUILT_IN.bytes + builtInAt(most) + Buffer.byteLength(linesAt(most).join(""));
  const framingAt = (most: number): Layout["framing"] => ({
    name: "Skill folders",
    text: [...new Set(entries.map(({ folder }) => `- \`r1\` = \`${folder}\`\n`))].join(""),
    // What an overflow takes off the descriptions in its base.
    fixed: scaled(BUILT_IN.descriptions, (builtInAt(most) - builtInAt(Infinity)) / sum(BUILT_IN.descriptionChars)),
  });

  const share = site.limit("listing_window_percent");
  const value = Math.floor((Math.max(WINDOW, site.window) * BYTES_PER_TOKEN * (share?.value ?? 0)) / 100);
  const size = sizeAt(Infinity);
  if (!share || size <= value) return { framing: framingAt(Infinity) };
  const longest = maxOf(lines, ({ length }) => length);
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
