import { byDepth, plainEntry, type Candidate, type Loading, type Runtime } from "./runtime";

const DOCS = "Claude Code documentation, August 2026";
const MEMORY_FILES = ["CLAUDE.md", "CLAUDE.local.md"];
const AS_MEMORY: Omit<Loading, "load"> = {
  dropsHtmlComments: true,
  imports: true,
  limits: ["instructions_advice_lines", "instructions_file_bytes"],
};

export const claudeCode: Runtime = {
  id: "claude-code",
  title: "Claude Code",
  marks: [".claude", ".claude-plugin", ".mcp.json", ...MEMORY_FILES],
  loadsByName: [".claude", ...MEMORY_FILES],
  limits: {
    instructions_advice_lines: { value: 200, meaning: "Advised lines in a CLAUDE.md.", source: DOCS },
    instructions_file_bytes: { value: 4 * 1024 * 1024, meaning: "A larger CLAUDE.md is not loaded.", source: DOCS },
    memory_lines: { value: 200, meaning: "Lines of MEMORY.md that load.", source: DOCS },
    memory_bytes: { value: 25_000, meaning: "Bytes of MEMORY.md that load.", source: DOCS },
    import_hops: { value: 4, meaning: "How deep @ imports are followed.", source: DOCS },
    listing_window_percent: {
      value: 1,
      meaning: "The skill listing's share of the window, at 4 characters a token.",
      source: `${DOCS}; the 4 characters are from martinholovsky/SOTA-skills#349`,
      secondHand: true,
    },
    listing_description_chars: {
      value: 1536,
      meaning: "Characters of description and when_to_use that a skill's entry keeps.",
      source: DOCS,
    },
    mcp_description_chars: {
      value: 2048,
      meaning:
        "Characters of an MCP tool's description that are sent. Releases from 2.1.295 are reported to send 4,096.",
      source: "Claude Code changelog, 2.1.84",
    },
  },
  userInstructions: [".claude/CLAUDE.md", ".claude/rules"],
  readsAboveRoot: true,
  instructions(file) {
    if (MEMORY_FILES.includes(file.name)) {
      return { ...AS_MEMORY, load: byDepth(file, file.path.endsWith(`/.claude/${file.name}`) ? 1 : 0) };
    }
    // Second-hand: from 2.1.277, AGENTS.md stands in where there is no CLAUDE.md.
    if (file.name === "AGENTS.md" && ![...MEMORY_FILES, ".claude/CLAUDE.md"].some((name) => file.hasAtOrAbove(name))) {
      return { ...AS_MEMORY, load: byDepth(file) };
    }
    if (/\/\.claude\/(?:agent-memory(?:-local)?\/[^/]+|projects\/[^/]+\/memory)\/MEMORY\.md$/.test(file.path)) {
      return { load: "on_activation", limits: ["memory_lines", "memory_bytes"] };
    }
    if (/\/\.claude\/agents\/.+\.md$/.test(file.path)) return { load: "on_activation", dropsFrontmatter: true };
    const rule = claudeRule(file);
    return rule && { ...AS_MEMORY, ...rule };
  },
  skills: {
    folders: [".claude/skills"],
    pluginMark: ".claude-plugin",
    settingsFiles: [".claude/settings.json", ".claude/settings.local.json"],
    limitsFrom: ({ skillListingBudgetFraction: fraction, skillListingMaxDescChars }) => ({
      listing_window_percent: typeof fraction === "number" ? fraction * 100 : undefined,
      listing_description_chars: skillListingMaxDescChars,
    }),
    describe({ name, description, frontmatter, hasBrokenYaml, firstParagraph }, settings) {
      const override = (settings.skillOverrides as Record<string, unknown> | null | undefined)?.[name];
      if (override === "name-only") return "";
      if (hasBrokenYaml) return firstParagraph;
      if (frontmatter["disable-model-invocation"] === true) return undefined;
      const when = typeof frontmatter.when_to_use === "string" ? ` - ${frontmatter.when_to_use.trim()}` : "";
      return (description || firstParagraph) + when;
    },
    entry: plainEntry,
    overflow: "the least-used skills silently lose their descriptions",
  },
};

/** A file under `.claude/rules`, which Copilot reads too. */
export function claudeRule(file: Candidate): Loading | undefined {
  const below = /\/(\.claude\/rules\/.+\.md)$/.exec(file.path)?.[1];
  if (!below) return undefined;
  const load = file.frontmatter().paths ? "on_activation" : byDepth(file, below.split("/").length - 1);
  return { load, dropsFrontmatter: true };
}
