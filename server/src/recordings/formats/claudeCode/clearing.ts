// Claude Code clears old tool results when the context grows. Some versions record which, and some record nothing.
import type { Context } from "../../context";
import type { Usage } from "../../conversation";
import { rewrite, toolOf, type Message, type ResultPart } from "../../message";

const CLEARED = "[Old tool result content cleared]";
const CLEARABLE_TOOLS = new Set(["Read", "Bash", "Grep", "Glob", "WebSearch", "WebFetch", "Edit", "Write"]);
const RESULTS_SPARED = 3;
/** Claude Code clears only where it expects to save twice this. */
const LEAST_FALL = 10_000;
const CHARS_PER_TOKEN = 3.2;
const LEAST_EXPLAINED = 0.8;

export function withResultsCleared(context: Context | undefined, ids: ReadonlySet<unknown>): Message[] {
  return (context?.messages() ?? []).map((message) =>
    rewrite(message, (part) =>
      part.kind === "result" && !part.structured && ids.has(part.answer.id) ? CLEARED : undefined,
    ),
  );
}

/** The calls whose results must have gone, oldest first, where a prompt shrank and lost most of its cache. */
export function clearedUnrecorded(context: Context | undefined, before: Usage, now: Usage): Set<unknown> | undefined {
  const fall = before.input - now.input;
  if (fall < LEAST_FALL || (now.cacheRead ?? 0) > now.input / 2) return undefined;
  const results = (context?.messages() ?? [])
    .flatMap(({ parts }) => parts)
    .filter((part): part is ResultPart => part.kind === "result" && CLEARABLE_TOOLS.has(toolOf(part.answer)));
  const ids = new Set<unknown>();
  let explained = 0;
  for (const { answer, text } of results.slice(0, -RESULTS_SPARED)) {
    if (explained >= fall) break;
    ids.add(answer.id);
    explained += (text.length - CLEARED.length) / CHARS_PER_TOKEN;
  }
  return explained >= LEAST_EXPLAINED * fall ? ids : undefined;
}
