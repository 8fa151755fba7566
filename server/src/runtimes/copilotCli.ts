import { textIn, type Card } from "../documents/card";
import measured from "./bases/copilot-cli.json";
import { COPILOT_MARKS, misnamedInstructions, namesPastBudget } from "./copilot";
import { globsIn, levelsUnder } from "./kit/instructions";
import { escapeXml, inJson, scaled, skillElement } from "./kit/lines";
import { asFunction, chosenTools } from "./kit/mcp";
import { CLAUDE_RULE, COPILOT_RULE } from "./kit/pathRules";
import { listSetting } from "./kit/settings";
import { described, isHiddenFromModel, listRefusal, LONGEST_NAME, markdownFiles, skillFolders } from "./kit/shelves";
import { isRefusal } from "./runtime";
import type { Description, ImportRules, MeasuredBases, Refusal, Runtime } from "./runtime";

const MODEL = "gpt-5.5";
const LONGEST_DESCRIPTION = 1024;
const ROOT_FILES = [".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"];
/** Its own two skills come last, so an overflow leaves only their names. */
const BUILT_IN = { chars: 750, descriptions: { o200k_base: 165, "claude-3": 190, "claude-4.7": 260 } };

const IMPORTS: ImportRules = {
  pattern: /(?<=^|[\s(])@([\p{L}\p{M}\p{N}_.~/+-]{1,1024})(?<!\.)(?![\w#\\])/gu,
  notIn: "backticks",
  repeats: "per chain",
  frame: (path) => `\n<imported_custom_instruction source="${path}">\n</imported_custom_instruction>\n`,
};

export const copilotCli: Runtime = {
  id: "copilot-cli",
  title: "Copilot CLI",
  model: MODEL,
  base: {
    measured: measured as MeasuredBases,
    modelLike: () => undefined,
    essential: /bash$|^(?:apply_patch|view|create|edit|rg|grep|glob|skill|ask_user)$/,
    sections: {},
  },
  marks: [...COPILOT_MARKS, ".github/mcp.json"],
  loadsByName: ["copilot-instructions.md"],
  limits: {
    listing_chars: {
      value: 15_000,
      meaning: "Characters of the skill listing, markup included.",
      source: `requests of Copilot CLI ${measured.version}`,
    },
  },
  home: { folder: ".copilot", variable: "COPILOT_HOME" },
  settings: {
    userFiles: [".copilot/settings.json"],
    files: [],
    variables: { COPILOT_MODEL: { path: ["model"], read: String } },
    model: ({ model }) => model,
    strict: { demands: {}, otherwise: "ignores the whole file" },
  },
  hiding: {
    isHidden: (kind, name, site) =>
      (kind === "skill" || kind === "command") && listSetting(site, "disabledSkills").includes(name),
    settingFor: (kind, entry) =>
      kind === "skill" || kind === "command" ? { path: ["disabledSkills"], entry, isUsersOnly: true } : undefined,
  },
  instructions: {
    places: () => [...ROOT_FILES, ".github/instructions/**/*.instructions.md", ".claude/rules/**/*.md"],
    userPlaces: [".copilot/copilot-instructions.md", ".copilot/instructions/**/*.instructions.md"],
    pathRules: [COPILOT_RULE, CLAUDE_RULE],
    mentionsHeading: { o200k_base: 100, "claude-3": 111, "claude-4.7": 147 },
    loading(file) {
      const { relativePath, name } = file;
      if (ROOT_FILES.includes(relativePath) || (file.isUsers && name === "copilot-instructions.md")) {
        const frame = "<custom_instruction>\n</custom_instruction>\n\n";
        return { load: "always", frame, onceIfEqual: true, imports: name === "GEMINI.md" ? undefined : IMPORTS };
      }
      const isOwn = name.endsWith(".instructions.md");
      const levels = file.isUsers ? 0 : levelsUnder(file, isOwn ? ".github/instructions" : ".claude/rules");
      if (levels === undefined || !name.endsWith(".md") || !file.isTopLevel(levels)) return misnamedInstructions(file);
      const { applyTo, paths, description } = file.frontmatter();
      const pattern = globsIn(isOwn ? applyTo : paths).join(", ");
      if (/^(?:\*{0,2}|\*\*\/\*)$/.test(pattern)) return { load: "always" };
      return { load: "on_activation", mention: `| ${pattern} | '${relativePath}' | ${textIn(description) ?? ""} |\n` };
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".github/skills", ".agents/skills"],
          borrowed: [".claude/skills"],
          userFolders: [".copilot/skills", ".agents/skills"],
          tolerates: "valid",
          finds: skillFolders({ depth: Infinity }),
          describe: skill,
        },
        {
          kind: "command",
          folders: [],
          borrowed: [".claude/commands"],
          userFolders: [],
          tolerates: "valid",
          finds: (place, site) => (place.steps.length === 1 ? markdownFiles(place, site) : undefined),
          describe: (card) => (card.syntax === "absent" ? { name: card.stem, description: "" } : skill(card)),
        },
      ],
      line: ({ name, description }) => skillElement({ name, description: escapeXml(description), location: "project" }),
      lay(entries, lines, site) {
        const layout = namesPastBudget(entries, lines, site, BUILT_IN.chars);
        const framing = { name: "Built-in skills that yours push out", fixed: scaled(BUILT_IN.descriptions, -1) };
        return layout.overflow ? { ...layout, framing } : layout;
      },
    },
    {
      shelves: [
        {
          kind: "subagent",
          folders: [".github/agents"],
          borrowed: [".claude/agents"],
          userFolders: [".copilot/agents"],
          tolerates: "valid",
          finds: markdownFiles,
          describe: (card) => (isHiddenFromModel(card) || card.fields.infer === false ? undefined : described(card)),
        },
      ],
      // The name is in the tool's schema too.
      line: ({ name, description }) => `${inJson(`- **${name}**: ${description}\n\n`)},${JSON.stringify(name)}`,
      lay: () => ({ framing: { name: "Heading of the subagents", fixed: { o200k_base: 7 } } }),
    },
  ],
  mcp: {
    files: [".mcp.json", ".github/mcp.json"],
    readsOneFile: true,
    userFiles: [".copilot/mcp-config.json"],
    key: "mcpServers",
    mayLackKey: true,
    send: ({ name, entry, tools }) => ({
      tools: chosenTools(tools, entry.tools).map((tool) =>
        asFunction(`${name}-${tool.name}`.replace(/[^\w-]/g, "-").slice(0, LONGEST_NAME), tool),
      ),
    }),
  },
};

function skill(card: Card): Description | Refusal | undefined {
  if (isHiddenFromModel(card)) return undefined;
  const prose = card.opening.split("\n").filter((line) => line.trim() && !line.startsWith("#"));
  const description = card.fields.description ?? prose.slice(0, 3).join(" ").slice(0, LONGEST_DESCRIPTION);
  const entry = described({ ...card, fields: { ...card.fields, description } }, { longestName: LONGEST_NAME });
  if (isRefusal(entry)) return entry;
  if (Array.isArray(card.fields["argument-hint"])) return listRefusal("argument-hint");
  if (typeof card.fields["disable-model-invocation"] === "string") {
    return { cause: "disable-model-invocation must be true or false, without quotes", key: "disable-model-invocation" };
  }
  if (/[^ -~]/.test(entry.name)) return { cause: "its name must be in ASCII", key: "name" };
  if (entry.description.length > LONGEST_DESCRIPTION) {
    return { cause: `its description is over ${LONGEST_DESCRIPTION} characters`, key: "description" };
  }
  return { ...entry, name: entry.name.replaceAll(" ", "-") };
}
