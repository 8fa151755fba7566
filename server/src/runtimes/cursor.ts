import { byDepth, globsIn, levelsUnder } from "./kit/instructions";
import { asFunction } from "./kit/mcp";
import { CURSOR_RULE } from "./kit/pathRules";
import { described, isHiddenFromModel, skillFolders } from "./kit/shelves";
import type { Runtime } from "./runtime";

export const cursor: Runtime = {
  id: "cursor",
  title: "Cursor",
  marks: [".cursor", ".cursorrules"],
  loadsByName: [".cursor", ".cursorrules"],
  limits: {
    instructions_advice_lines: {
      value: 500,
      meaning: "Advised lines in a rule.",
      source: "summaries of Cursor's documentation",
      secondHand: true,
    },
  },
  instructions: {
    places: () => ["AGENTS.md", ".cursorrules", ".cursor/rules/**/*.mdc"],
    userPlaces: [],
    pathRules: [CURSOR_RULE],
    loading(file) {
      if (["AGENTS.md", ".cursorrules"].includes(file.name)) return { load: byDepth(file) };
      const levels = file.name.endsWith(".mdc") ? levelsUnder(file, ".cursor/rules") : undefined;
      if (levels === undefined) return undefined;
      const { alwaysApply, globs, description } = file.frontmatter();
      const otherwise = globsIn(globs).length > 0 ? "on_activation" : description ? "on_intent" : "lazy";
      return {
        load: alwaysApply === true ? byDepth(file, levels) : otherwise,
        dropsFrontmatter: true,
        limits: ["instructions_advice_lines"],
      };
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".cursor/skills"],
          borrowed: [".agents/skills"],
          tolerates: "broken",
          finds: skillFolders({ depth: 1 }),
          describe: (card) => (isHiddenFromModel(card) ? undefined : described(card)),
        },
      ],
      line: ({ name, description }) => `- ${name}: ${description}\n`,
    },
  ],
  mcp: {
    files: [".cursor/mcp.json"],
    fills: { envFile: true },
    userFiles: [".cursor/mcp.json"],
    key: "mcpServers",
    send: ({ name, tools }) => ({ tools: tools.map((tool) => asFunction(`mcp_${name}_${tool.name}`, tool)) }),
  },
};
