import { claudeRule } from "./claudeCode";
import { byDepth, describeIfInvocable, type Runtime } from "./runtime";

export const copilot: Runtime = {
  id: "copilot",
  title: "Copilot",
  marks: ["copilot-instructions.md", "instructions", "skills", "agents", "prompts"].map((name) => `.github/${name}`),
  loadsByName: ["copilot-instructions.md"],
  limits: {
    listing_chars: {
      value: 15_000,
      meaning: "Characters of the skill listing, markup and paths included.",
      source: "copies of VS Code's SKILL_DESCRIPTION_CHAR_BUDGET",
      secondHand: true,
    },
  },
  userInstructions: [".copilot/instructions", ".claude/CLAUDE.md", ".claude/rules"],
  instructions(file) {
    if (file.path.endsWith("/.github/copilot-instructions.md")) return { load: byDepth(file, 1) };
    if (["AGENTS.md", "CLAUDE.md"].includes(file.name)) {
      return file.isTopLevel(file.path.endsWith("/.claude/CLAUDE.md") ? 1 : 0) ? { load: "always" } : undefined;
    }
    if (/\.(?:agent|chatmode)\.md$|\/\.github\/agents\/[^/]+\.md$/.test(file.path)) {
      return { load: "on_activation", dropsFrontmatter: true };
    }
    if (!/\/\.(?:github|copilot)\/instructions\/.*\.instructions\.md$/.test(file.path)) return claudeRule(file);
    const { applyTo, description } = file.frontmatter();
    const globs = [applyTo].flat().flatMap((each) => (typeof each === "string" ? each.split(",") : []));
    const always = globs.some((glob) => /^\*\*(?:\/\*)?$/.test(glob.trim()));
    const load = always ? "always" : applyTo ? "on_activation" : description ? "on_intent" : "lazy";
    return { load, dropsFrontmatter: true };
  },
  skills: {
    folders: [".github/skills", ".claude/skills", ".agents/skills", ".copilot/skills"],
    describe: describeIfInvocable,
    entry: ({ name, path }, description) =>
      `<skill>\n<name>${name}</name>\n<description>${description}</description>\n<file>${path}</file>\n</skill>\n`,
    overflow: "the skills past it are listed by name alone",
  },
};
