import { byDepth, plainEntry, type Runtime } from "./runtime";

export const gemini: Runtime = {
  id: "gemini-cli",
  title: "Gemini CLI",
  marks: [".gemini", "GEMINI.md"],
  loadsByName: [".gemini", "GEMINI.md"],
  limits: {
    import_hops: {
      value: 5,
      meaning: "How deep @ imports are followed.",
      source: "google-gemini/gemini-cli documentation, August 2026",
    },
  },
  userInstructions: [".gemini/GEMINI.md"],
  readsAboveRoot: true,
  instructions(file) {
    if (file.name !== "GEMINI.md") return undefined;
    return { load: byDepth(file, file.path.endsWith("/.gemini/GEMINI.md") ? 1 : 0), imports: true };
  },
  skills: {
    folders: [".gemini/skills", ".agents/skills"],
    describe: ({ description, frontmatter }) => (frontmatter.name !== undefined && description) || undefined,
    entry: plainEntry,
  },
};
