import { base } from "./claudeCode/base";
import { context } from "./claudeCode/context";
import { instructions, MEMORY_FILES } from "./claudeCode/instructions";
import { listings } from "./claudeCode/listings";
import { mcp } from "./claudeCode/mcp";
import { plugins } from "./claudeCode/plugins";
import { hiding, MODEL, settings } from "./claudeCode/settings";
import { hooksNote } from "./kit/settings";
import type { Runtime } from "./runtime";

const SEEN = `requests of Claude Code ${base.measured.version}`;
const DOCS = "Claude Code documentation, August 2026";

export const claudeCode: Runtime = {
  id: "claude-code",
  title: "Claude Code",
  model: MODEL,
  base,
  marks: [".claude", ".claude-plugin", ".mcp.json", ...MEMORY_FILES],
  loadsByName: [".claude", ".mcp.json", ...MEMORY_FILES],
  claims: [".claude", ...MEMORY_FILES],
  limits: {
    instructions_advice_lines: { value: 200, meaning: "Advised lines in a CLAUDE.md.", source: DOCS },
    instructions_advice_chars: {
      value: 40_000,
      meaning: "Characters in a CLAUDE.md above which it warns at the start.",
      source: "anthropics/claude-code#2766",
      secondHand: true,
    },
    instructions_file_bytes: { value: 4 * 1024 * 1024, meaning: "A larger CLAUDE.md is not loaded.", source: DOCS },
    memory_lines: { value: 200, meaning: "Lines of MEMORY.md that load.", source: DOCS },
    memory_bytes: { value: 25_000, meaning: "Bytes of MEMORY.md that load.", source: DOCS },
    import_hops: { value: 4, meaning: "How deep @ imports are followed.", source: SEEN },
    listing_window_percent: {
      value: 1,
      meaning:
        "The share of the window for listing skills and commands: 30,000 characters, or 8,000 before Claude 4.7.",
      source: SEEN,
    },
    listing_description_chars: {
      value: 1536,
      meaning: "Characters of description and when_to_use that a skill's entry keeps.",
      source: SEEN,
    },
    skill_compacted_chars: {
      value: 20_000,
      meaning: "Characters of a used skill or command that are sent again after a compaction.",
      source: SEEN,
      ofBody: true,
      occasion: "after a compaction",
    },
    mcp_description_chars: {
      value: 16_384,
      meaning: "Characters of an MCP tool's description that are sent. Without tool search, 4,096.",
      source: SEEN,
    },
    mcp_instructions_chars: {
      value: 4096,
      meaning: "Characters of an MCP server's instructions that are sent.",
      source: SEEN,
    },
  },
  home: { folder: ".claude", variable: "CLAUDE_CONFIG_DIR" },
  settings,
  context,
  hiding,
  instructions,
  listings,
  plugins,
  mcp,
  notes(site) {
    const own = site.plugin ? site.valuesIn(`${site.root}/hooks/hooks.json`) : site.settings;
    return own.disableAllHooks === true ? [] : hooksNote([own], ["SessionStart", "UserPromptSubmit"]);
  },
};
