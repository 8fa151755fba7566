import { sumOf } from "../../../shared/src/collections";
import { byDepth, globsIn, levelsUnder } from "./kit/instructions";
import { skillElement } from "./kit/lines";
import { asFunction } from "./kit/mcp";
import { CLAUDE_RULE, COPILOT_RULE } from "./kit/pathRules";
import { described, isHiddenFromModel, markdownFiles, skillFolders } from "./kit/shelves";
import type { Candidate, Layout, ListingEntry, Refusal, Runtime, Shelf, Site } from "./runtime";

export const COPILOT_MARKS = ["copilot-instructions.md", "instructions", "skills", "agents", "prompts"].map(
  (name) => `.github/${name}`,
);
const CHARS_OF_NAMES = 5000;

const describe: Shelf["describe"] = (card) => (isHiddenFromModel(card) ? undefined : described(card));

export const copilot: Runtime = {
  id: "copilot",
  title: "Copilot in VS Code",
  marks: [...COPILOT_MARKS, ".vscode/mcp.json"],
  loadsByName: ["copilot-instructions.md"],
  limits: {
    listing_chars: {
      value: 15_000,
      meaning: "Characters of the skill listing, markup and paths included.",
      source: "copies of VS Code's SKILL_DESCRIPTION_CHAR_BUDGET",
      secondHand: true,
    },
  },
  instructions: {
    places: () => [
      ".github/copilot-instructions.md",
      "AGENTS.md",
      "CLAUDE.md",
      ".claude/CLAUDE.md",
      ".github/instructions/**/*.instructions.md",
      ".claude/rules/**/*.md",
    ],
    userPlaces: [".copilot/instructions/**/*.instructions.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"],
    pathRules: [COPILOT_RULE, CLAUDE_RULE],
    loading(file) {
      const { path, name } = file;
      if (path.endsWith("/.github/copilot-instructions.md")) return { load: byDepth(file, 1) };
      if (["AGENTS.md", "CLAUDE.md"].includes(name)) {
        return file.isTopLevel(path.endsWith("/.claude/CLAUDE.md") ? 1 : 0) ? { load: "always" } : undefined;
      }
      if (/\.(?:agent|chatmode)\.md$/.test(name) && !path.includes("/.github/agents/")) {
        return { load: "on_activation", dropsFrontmatter: true };
      }
      const ruleLevels = name.endsWith(".md") ? levelsUnder(file, ".claude/rules") : undefined;
      if (ruleLevels !== undefined) {
        const isScoped = globsIn(file.frontmatter().paths).length > 0;
        return { load: isScoped ? "on_activation" : byDepth(file, ruleLevels), dropsFrontmatter: true };
      }
      if (!/\/\.(?:github|copilot)\/instructions\/.*\.instructions\.md$/.test(path)) return misnamedInstructions(file);
      const { applyTo, description } = file.frontmatter();
      const always = globsIn(applyTo).some((glob) => /^\*\*(?:\/\*)?$/.test(glob));
      const load = always ? "always" : applyTo ? "on_activation" : description ? "on_intent" : "lazy";
      return { load, dropsFrontmatter: true };
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".github/skills"],
          borrowed: [".claude/skills", ".agents/skills", ".copilot/skills"],
          tolerates: "broken",
          finds: skillFolders({ depth: 1 }),
          describe,
        },
      ],
      line: ({ name, description, path }) => skillElement({ name, description, file: path }),
      lay: namesPastBudget,
    },
    {
      shelves: [{ kind: "subagent", folders: [".github/agents"], tolerates: "broken", finds: markdownFiles, describe }],
      line: ({ name, description }) => `${name}: ${description}\n`,
    },
  ],
  mcp: {
    files: [".vscode/mcp.json"],
    fills: { envFile: true },
    userFiles: [],
    key: "servers",
    send: ({ name, instructions, tools }) => ({
      instructions,
      tools: tools.map((tool) => asFunction(`mcp_${name}_${tool.name}`, tool)),
    }),
  },
};

export function misnamedInstructions({ relativePath, name }: Candidate): Refusal | undefined {
  if (!/^\.github\/instructions\/.*(?<!\.instructions|\/readme)\.md$/i.test(relativePath)) return undefined;
  return {
    cause: "its name must end in .instructions.md",
    mend: { moveTo: name.replace(/\.md$/i, ".instructions.md") },
  };
}

/** Whole entries while they fit, then names, then nothing. */
export function namesPastBudget(entries: ListingEntry[], lines: string[], site: Site, builtInChars = 0): Layout {
  const budget = site.limit("listing_chars");
  const size = builtInChars + sumOf(lines, ({ length }) => length);
  if (!budget || size <= budget.value) return {};
  let [room, roomForNames, whole] = [budget.value, CHARS_OF_NAMES, 0];
  const kept = lines.map((line, index) => {
    if ((room -= line.length) >= 0) return lines[whole++]!;
    const name = `, ${entries[index]!.name}`;
    return (roomForNames -= name.length) >= 0 ? name : "";
  });
  const outcome =
    whole < lines.length
      ? `it silently sends only the name of ${lines.length - whole} of them`
      : "its own skills lose their descriptions";
  return { lines: kept, overflow: { size, budget, unit: "chars", outcome } };
}
