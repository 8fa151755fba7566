import { referenceMeasures } from "../inventory/measures/skillMeasures";
import { declaredReferences } from "../inventory/skills/references";
import { skillAt } from "../inventory/skills/skills";
import { overBudget, severityOfSize } from "./excess";
import type { Rule } from "./rule";

const COSTS = { always: "is added to every prompt", on_intent: "is added whole whenever a first turn matches" };

export const oversizedReference: Rule = {
  id: "oversized-reference",
  summary: "A static_context file has more lines or tokens than its mode allows.",
  measures: referenceMeasures,
  explain(measure, { workspace, path }) {
    const { source, name, mode } = skillAt(workspace, path)!;
    const { target, span } = declaredReferences(workspace, path).find(({ item }) => item === measure.item)!;
    const cost = COSTS[mode as keyof typeof COSTS];
    const said = `has ${overBudget(measure)}. In mode ${mode} it ${cost}. Split it, or set static_context_mode to lazy.`;
    const echo = { ...measure.place(), message: `This reference of ${name} ${said}` };
    return { source, span, severity: severityOfSize(measure), message: `${target} ${said}`, echo };
  },
};
