import { formatNumber } from "../../../shared/src/format";
import { instructionsAt } from "../inventory/instructions/instructions";
import { instructionMeasures } from "../inventory/measures/instructionMeasures";
import type { Measure } from "../inventory/measures/measure";
import type { Cut } from "../runtimes/runtime";
import { amount } from "./excess";
import type { Rule } from "./rule";

export const oversizedInstructions: Rule = {
  id: "oversized-instructions",
  summary: "An instructions file is past a runtime's advice, or past the point where it is cut.",
  measures: instructionMeasures,
  explain: (measure) =>
    measure.cut!.effect === "advice"
      ? { severity: "warning", message: pastAdvice(measure) }
      : { severity: "error", message: pastLimit(measure, measure.cut!) },
  *check({ workspace, path }) {
    for (const { reader, imports } of instructionsAt(workspace, path)) {
      for (const { source, span, target } of imports.filter(({ outcome }) => outcome === "too deep")) {
        const hops = reader.limit("import_hops")!.value;
        const message = `${reader.runtime.title} follows imports ${hops} deep, so it never loads ${target}. Import it from a file nearer the top.`;
        yield { source, span, subject: `${target}/${reader.runtime.id}`, severity: "error", message };
      }
    }
  },
};

function pastAdvice({ reader, item, unit, observed, limit }: Measure): string {
  const withImports = unit === "lines" && observed > item.size.lines ? " with its imports" : "";
  return (
    `This file loads ${amount(observed, unit)}${withImports}, and the advice for ${reader!.runtime.title} is ` +
    `${formatNumber(limit)}. Once loaded, they are sent on every call. Move what only some tasks need to a skill, ` +
    "or to a rule for those files."
  );
}

function pastLimit({ reader, unit, observed, limit }: Measure, { name, spent, effect }: Cut): string {
  const subject = spent > 0 ? `With the ${amount(spent, unit)} in the folders above, this file makes` : "This file has";
  const outcome = effect === "refusal" ? "loads none of this file" : "silently drops everything from here on";
  const orRaise = name === "instructions_chain_bytes" ? ", or raise project_doc_max_bytes in .codex/config.toml" : "";
  return (
    `${subject} ${amount(observed, unit)}. ${reader!.runtime.title} allows ${formatNumber(limit)}, and ${outcome}. ` +
    `Move detail to files that load on demand${orRaise}.`
  );
}
