import { isFirstOf } from "./kit/instructions";
import { escapeXml, skillElement } from "./kit/lines";
import { described, isHiddenFromModel, skillFolders } from "./kit/shelves";
import type { Runtime } from "./runtime";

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
            (place.folder.includes("/.pi/") && /^[^/]+\.md$/.test(place.steps.join("/"))) || inSkillFolders(place, site),
          describe: (card) => (isHiddenFromModel(card) ? undefined : described(card, "valid")),
          limits: () => ["skill_bytes", "skill_lines"],
        },
      ],
      line: ({ name, description, path }) =>
        skillElement({ name: escapeXml(name), description: escapeXml(description), location: path }, "  "),
      lay: () => ({ framing: { name: "Heading of the skills", fixed: { o200k_base: 65, "claude-3": 74, "claude-4.7": 106 } } }),
    },
  ],
  notes: (site) =>
    site.textOf(`${site.root}/.pi/SYSTEM.md`) ? [".pi/SYSTEM.md replaces pi's own prompt, and is not counted."] : [],
};
