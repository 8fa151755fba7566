import { formatNumber, quantity } from "../../../shared/src/format";
import { toolsDeclaredIn } from "../inventory/agents/tools";
import { instructionsAt } from "../inventory/instructions/instructions";
import { restOfLine } from "../inventory/measures/measure";
import { bodyCutMeasures } from "../inventory/measures/skillMeasures";
import { serverInstructionMeasures } from "../inventory/measures/toolMeasures";
import { amount } from "./excess";
import { isMeantAsImport } from "./missingReference";
import type { CheckedFile, Report, Rule } from "./rule";

export const truncatedContent: Rule = {
  id: "truncated-content",
  summary: "A runtime or framework drops part of a text that it does load.",
  measures: (workspace, path) => [...bodyCutMeasures(workspace, path), ...serverInstructionMeasures(workspace, path)],
  explain({ item: { kind, name }, observed, unit, limit, reader, cut }) {
    const sent = `${amount(observed, unit)}, and ${reader!.runtime.title} gives the model only ${formatNumber(limit)} of them`;
    const message =
      cut!.name === "mcp_instructions_chars"
        ? `The instructions of ${name} have ${sent}. Shorten them, or put what matters first.`
        : `This ${kind.replace("-body", "")} has ${sent} ${cut!.cap.occasion ?? "when it is used"}. Move detail to a reference.`;
    return { severity: "warning", message };
  },
  check: (file) => [...replacedWords(file), ...unsentOfTools(file)],
};

function* unsentOfTools({ workspace, path }: CheckedFile): Generator<Report> {
  for (const { tool } of toolsDeclaredIn(workspace, path)) {
    if (tool.dropsArguments) {
      yield {
        source: tool.source,
        span: tool.nameSpan,
        subject: `arguments of ${tool.name}`,
        severity: "warning",
        message: `${tool.framework} sends no argument of ${tool.name} to the model, since its schema is not an object. Wrap it in z.object.`,
      };
    }
    const unsent = tool.docstring?.unsent;
    if (!unsent) continue;
    yield {
      ...restOfLine(tool.source, unsent.offset),
      subject: `tool ${tool.name}`,
      severity: "warning",
      amount: unsent.lines,
      message:
        `${tool.framework} drops ${quantity(unsent.lines, "line")} of the docstring of ${tool.name}, starting here, so ` +
        "the model never reads that. Move what it needs above the first section, as plain prose.",
    };
  }
}

/** An `@word` that names no file, in a runtime that puts an error in its place. */
function* replacedWords({ workspace, path }: CheckedFile): Generator<Report> {
  for (const { reader, loading, imports } of instructionsAt(workspace, path)) {
    for (const { source, span, target, outcome } of loading.imports?.failure ? imports : []) {
      if (outcome !== "missing" || isMeantAsImport(target)) continue;
      const word = { start: span.start, end: span.start + source.slice(span).replace(/[.,;:!?)]+$/, "").length };
      yield {
        source,
        span: word,
        subject: target,
        severity: "warning",
        message: `${reader.runtime.title} takes this for an import, finds no such file, and sends an error in its place. Put it in backticks.`,
        fix: { title: "Put it in backticks", edits: [{ ...word, text: `\`${source.slice(word)}\`` }] },
      };
    }
  }
}
