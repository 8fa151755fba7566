import { byDepth, type Runtime } from "./runtime";

const RENDERER = "openai/codex, ext/skills/src/render.rs";
const LONGEST_NAME = 64;

/** Of these, the first that a folder has is the one that loads. */
export const CODEX_FILES = ["AGENTS.override.md", "AGENTS.md"];

export const codex: Runtime = {
  id: "codex",
  title: "Codex",
  marks: [".codex", ".agents/skills", ...CODEX_FILES],
  loadsByName: [".codex", ".agents", ...CODEX_FILES],
  limits: {
    instructions_chain_bytes: {
      value: 32_768,
      meaning: "Bytes that the AGENTS.md files from the root down to a folder share (project_doc_max_bytes).",
      source: "openai/codex#37956",
      secondHand: true,
    },
    listing_window_percent: {
      value: 2,
      meaning: "The skill listing's share of the window, at 4 bytes a token.",
      source: RENDERER,
    },
    listing_description_chars: {
      value: 1024,
      meaning: "Characters of description that a skill's entry keeps.",
      source: RENDERER,
    },
  },
  userInstructions: CODEX_FILES.map((name) => `.codex/${name}`),
  instructions(file) {
    if (!CODEX_FILES.includes(file.name) || file.name !== CODEX_FILES.find((name) => file.has(name))) return undefined;
    // The user's own file is outside the shared limit.
    if (file.path.endsWith(`/.codex/${file.name}`)) return { load: "always" };
    return { load: byDepth(file), limits: ["instructions_chain_bytes"] };
  },
  skills: {
    folders: [".agents/skills", ".codex/skills"],
    recursive: true,
    skipsLinkedFiles: true,
    describe: ({ name, description }) => (name.length <= LONGEST_NAME && description) || undefined,
    entry: ({ name, path }, description) => `- ${name}: ${description} (file: ${path})\n`,
    overflow: "every description is shortened, and in the end skills vanish",
    unit: "bytes",
  },
};
