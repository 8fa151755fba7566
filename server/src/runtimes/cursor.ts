import { byDepth, describeIfInvocable, plainEntry, type Runtime } from "./runtime";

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
  userInstructions: [],
  instructions(file) {
    if (["AGENTS.md", ".cursorrules"].includes(file.name)) return { load: byDepth(file) };
    const below = /\/(\.cursor\/rules\/.+\.mdc)$/.exec(file.path)?.[1];
    if (!below) return undefined;
    const { alwaysApply, globs, description } = file.frontmatter();
    const hasGlobs = Array.isArray(globs) ? globs.length > 0 : globs;
    const otherwise = hasGlobs ? "on_activation" : description ? "on_intent" : "lazy";
    return {
      load: alwaysApply === true ? byDepth(file, below.split("/").length - 1) : otherwise,
      dropsFrontmatter: true,
      limits: ["instructions_advice_lines"],
    };
  },
  skills: { folders: [".cursor/skills", ".agents/skills"], describe: describeIfInvocable, entry: plainEntry },
};
