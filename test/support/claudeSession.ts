// A model-written Claude Code session whose bill follows from its steps.
import { jsonl } from "./samples";

type Json = Record<string, unknown>;

/** One call. A step after one that uses a tool starts with that tool's `result`, and any other with a `prompt`. */
export interface Step {
  minute?: number;
  read?: number;
  write?: number;
  output?: number;
  hour?: boolean;
  model?: string;
  prompt?: string;
  result?: string;
  use?: [tool: string, input: Json];
  /** Records that come first, such as attachments. */
  before?: Json[];
}

export const SESSION_START = Date.UTC(2026, 0, 5);

export function claudeSession(
  steps: readonly Step[],
  { id = "s", cwd = "/project", start = SESSION_START, fields = {} } = {},
): string {
  const records = steps.flatMap((step, index): Json[] => {
    const { minute = 0, read = 0, write = 0, output = 0, hour, model = "claude-haiku-4-5", use } = step;
    const timestamp = new Date(start + minute * 60_000 + index).toISOString();
    const result = [{ type: "tool_result", tool_use_id: `${id}-tool${index - 1}`, content: step.result ?? "ok" }];
    const usage = {
      ...{ input_tokens: 0, cache_read_input_tokens: read, cache_creation_input_tokens: write, output_tokens: output },
      cache_creation: { ephemeral_1h_input_tokens: hour ? write : 0 },
    };
    const content = use ? [{ type: "tool_use", id: `${id}-tool${index}`, name: use[0], input: use[1] }] : "Done.";
    return [
      ...(step.before ?? []),
      {
        type: "user",
        timestamp,
        message: { content: steps[index - 1]?.use ? result : (step.prompt ?? "A secret plan.") },
      },
      {
        type: "assistant",
        timestamp,
        message: { id: `${id}-call${index}`, model, content, stop_reason: "end_turn", usage },
      },
    ];
  });
  return jsonl(
    records.map((record, index) => ({
      parentUuid: index > 0 ? `${id}-${index - 1}` : null,
      uuid: `${id}-${index}`,
      sessionId: id,
      cwd,
      ...fields,
      ...record,
    })),
  );
}

/** Where Claude Code keeps the sessions of `cwd`, from the home folder. */
export function claudeFolder(cwd: string): string {
  return `.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}`;
}
