import { formatNumber } from "../../../shared/src/format";
import { hedgeOf } from "../../../shared/src/items";
import { descriptionTokens, type ToolItem } from "../inventory/agents/tools";
import type { Measure } from "../inventory/measures/measure";
import { descriptorMeasures } from "../inventory/measures/toolMeasures";
import { overBudget, pastCut } from "./excess";
import type { Rule } from "./rule";

export const oversizedTool: Rule = {
  id: "oversized-tool",
  summary: "A tool's descriptor is over its budget, or a runtime cuts its description.",
  measures: descriptorMeasures,
  explain: (measure) => ({
    severity: "warning",
    message: measure.cut
      ? `The description of ${measure.item.name} has ${pastCut(measure)} without a word. Shorten it, or put what matters first.`
      : overItsBudget(measure, measure.item as ToolItem),
  }),
};

function overItsBudget(measure: Measure, item: ToolItem): string {
  const { name, size, partial } = item;
  const inDescription = descriptionTokens(item);
  const advice =
    inDescription > size.tokens / 2
      ? `The description takes ${formatNumber(inDescription)}: shorten it.`
      : `The schema takes ${formatNumber(size.tokens - inDescription)}: drop parameters, nesting or enum values.`;
  return `${name} costs ${hedgeOf({ partial })}${overBudget(measure)}, on every call. ${advice}`;
}
