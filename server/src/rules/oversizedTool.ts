import { formatNumber } from "../../../shared/src/format";
import { readersFor } from "../inventory/readers/readers";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { descriptionTokens, toolsDeclaredIn, type ToolItem } from "../inventory/agents/tools";
import { countChars, offsetAfterChars } from "../text/counting";
import { amount, overBudget, restOfLine } from "./excess";
import type { CheckedFile, Excess, Report, Rule } from "./rule";

export const oversizedTool: Rule = {
  id: "oversized-tool",
  summary: "A tool's descriptor is over its budget, or a runtime cuts its description.",
  *check(file) {
    for (const item of toolsDeclaredIn(file.workspace, file.path)) {
      yield* overItsBudget(file, item);
      if (item.tool.overMcp) yield* cutByRuntimes(file, item);
    }
  },
};

function* overItsBudget({ settings }: CheckedFile, item: ToolItem): Generator<Report> {
  const { tool, size, partial } = item;
  const limit = settings.budgets.tool.tokens;
  if (!size.overflow(limit)) return;
  const excess: Excess = { unit: "tokens", limit, observed: size.tokens, budget: "tool" };
  const inDescription = descriptionTokens(item);
  const advice =
    inDescription > size.tokens / 2
      ? `The description takes ${formatNumber(inDescription)}: shorten it.`
      : `The schema takes ${formatNumber(size.tokens - inDescription)}: drop parameters, nesting or enum values.`;
  yield {
    source: tool.source,
    span: tool.nameSpan,
    severity: "warning",
    excess,
    message: `${tool.name} costs ${partial ? "at least " : ""}${overBudget(excess, size)}, on every call. ${advice}`,
  };
}

function* cutByRuntimes({ workspace, path }: CheckedFile, { tool }: ToolItem): Generator<Report> {
  const description = tool.descriptor.description ?? "";
  const observed = countChars(description);
  for (const reader of readersFor(workspace, path)) {
    const limit = reader.limit("mcp_description_chars");
    if (!limit || observed <= limit.value) continue;
    const cut = tool.locateInDescription(offsetAfterChars(description, limit.value));
    yield {
      source: tool.source,
      span: cut === undefined ? tool.nameSpan : restOfLine(tool.source, cut),
      severity: "warning",
      excess: { unit: "chars", limit: limit.value, observed },
      message:
        `The description of ${tool.name} has ${amount(observed, "chars")}, and ${reader.runtime.title} cuts it at ` +
        `${formatNumber(limit.value)} without a word. Shorten it, or put what matters first.${caveatOf(limit)}`,
    };
  }
}
