export const RULE_IDS = [
  "oversized-skill-body",
  "oversized-reference",
  "oversized-docstring",
  "oversized-tool",
  "oversized-description",
  "oversized-overhead",
  "oversized-listing",
  "oversized-instructions",
  "missing-reference",
  "unknown-context-mode",
  "invalid-frontmatter",
  "truncated-description",
  "missing-tool-help",
  "unreadable-file",
] as const;
export type RuleId = (typeof RULE_IDS)[number];

export const SEVERITIES = ["error", "warning", "hint"] as const;
export type Severity = (typeof SEVERITIES)[number];
