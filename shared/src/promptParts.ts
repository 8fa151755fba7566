/** What fills a prompt. `usage` and a replay name the same parts. */
export const PROMPT_PARTS = {
  standing: "Standing context",
  tool_result: "Results of other tools",
  user: "User messages",
  assistant: "Earlier responses",
  unrecorded: "Reminders, reasoning and the unrecorded",
};

export type PromptPart = keyof typeof PROMPT_PARTS;

export function titleOfPromptPart(kind: PromptPart, tool: string | null): string {
  return tool === null ? PROMPT_PARTS[kind] : `Results of ${tool}`;
}
