import { formatNumber } from "../../../shared/src/format";
import { limitUses, offsetOfLimit, type LimitUse } from "../inventory/instructions/instructionCuts";
import { instructionsAt, type Instructions } from "../inventory/instructions/instructions";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { amount, restOfLine } from "./excess";
import type { Report, Rule } from "./rule";

export const oversizedInstructions: Rule = {
  id: "oversized-instructions",
  summary: "An instructions file is past a runtime's advice, or past the point where it is cut.",
  *check({ workspace, path }) {
    for (const instructions of instructionsAt(workspace, path)) {
      for (const use of limitUses(workspace, instructions)) {
        const { isAdvice, unit, limit, observed } = use;
        if (observed <= limit.value) continue;
        const report = (isAdvice ? pastAdvice : cut)(instructions, use);
        yield { ...report, message: report.message + caveatOf(limit), excess: { unit, limit: limit.value, observed } };
      }
      yield* unfollowedImports(instructions);
    }
  },
};

function pastAdvice({ reader: { runtime }, item, sent, imports }: Instructions, use: LimitUse): Report {
  const {
    unit,
    limit: { value: limit },
  } = use;
  let lines = item.size.lines;
  const isOwnExcess = unit !== "lines" || lines > limit;
  const crossing = isOwnExcess ? undefined : imports.find((each) => (lines += each.item?.size.lines ?? 0) > limit);
  const withImports = unit === "lines" && use.observed > item.size.lines ? " with its imports" : "";
  return {
    source: item.source,
    span: crossing?.via.span ?? item.source.lineAround(sent.offsetInFile(offsetOfLimit(sent.text, use))),
    severity: "warning",
    message:
      `This file loads ${amount(use.observed, unit)}${withImports}, and the advice for ${runtime.title} is ` +
      `${formatNumber(limit)}. Once loaded, they are sent on every call. Move what only some tasks need to a skill, ` +
      "or to a rule for those files.",
  };
}

function cut({ reader, item: { source } }: Instructions, use: LimitUse): Report {
  const { name, limit, unit, observed, spentAbove } = use;
  const subject =
    spentAbove > 0 ? `With the ${amount(spentAbove, unit)} in the folders above, this file makes` : "This file has";
  const skipsFile = name === "instructions_file_bytes" || spentAbove >= limit.value;
  const outcome = skipsFile ? "loads none of this file" : "silently drops everything from here on";
  const orRaise = name === "instructions_chain_bytes" ? ", or raise project_doc_max_bytes in .codex/config.toml" : "";
  return {
    source,
    span: restOfLine(source, offsetOfLimit(source.text, use)),
    severity: "error",
    message:
      `${subject} ${amount(observed, unit)}. ${reader.runtime.title} allows ${formatNumber(limit.value)}, and ${outcome}. ` +
      `Move detail to files that load on demand${orRaise}.`,
  };
}

function* unfollowedImports({ reader, imports }: Instructions): Generator<Report> {
  for (const { source, span, target, outcome } of imports) {
    if (outcome !== "too deep") continue;
    const hops = reader.limit("import_hops")!.value;
    const message = `${reader.runtime.title} follows imports ${hops} deep, so it never loads ${target}. Import it from a file nearer the top.`;
    yield { source, span, severity: "error", message };
  }
}
