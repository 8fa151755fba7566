import { asJson, formatNumber } from "../../../../shared/src/format";
import { InputError } from "../../errors";
import type { Target } from "./target";

const LEAST_COMPACTION_TRIGGER = 50_000;

/** The Messages API's context editing, which Anthropic's servers apply. */
export const anthropic: Target = {
  name: "anthropic",
  title: "Anthropic's API",
  carries: { summarize: { tuned: false }, clear_tool_results: { only: { sticky: true } } },
  editsOnServer: true,
  counting: {
    method: "the model's own tokens, as `counter: auto` does on a Claude recording with usage",
    sizes: ["summarize.trigger_tokens", "clear_tool_results.trigger_tokens"],
    sameAs: ["auto", "calibrated"],
  },
  remarks: ({ summarize, clear_tool_results: clear }) => [
    clear &&
      "Send the header anthropic-beta: context-management-2025-06-27. The replay takes its clearing to be sticky, which was not checked against the API.",
    summarize &&
      "Anthropic's API cannot carry summarize.keep_messages, so its summary may replace more than a replay's. Send the header anthropic-beta: compact-2026-01-12.",
  ],
  write({ summarize, clear_tool_results: clear }) {
    if (summarize && summarize.trigger_tokens < LEAST_COMPACTION_TRIGGER) {
      const [asked, least] = [summarize.trigger_tokens, LEAST_COMPACTION_TRIGGER].map(formatNumber);
      throw new InputError(`summarize.trigger_tokens is ${asked}, and Anthropic's API refuses less than ${least}.`);
    }
    const inputTokens = (value: number): object => ({ type: "input_tokens", value });
    const edits = [
      clear && {
        type: "clear_tool_uses_20250919",
        trigger: inputTokens(clear.trigger_tokens),
        keep: { type: "tool_uses", value: clear.keep },
        clear_tool_inputs: clear.inputs,
        exclude_tools: clear.exclude,
      },
      summarize && { type: "compact_20260112", trigger: inputTokens(summarize.trigger_tokens) },
    ];
    return asJson({ context_management: { edits: edits.filter(Boolean) } });
  },
};
