import { formatNumber } from "../../../shared/src/format";
import { layoutOf } from "../documents/frontmatter";
import { limitUse, offsetOfLimit } from "../inventory/instructions/instructionCuts";
import { instructionsAt } from "../inventory/instructions/instructions";
import { refusalOf } from "../inventory/listings/listings";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { shelvedAs } from "../inventory/listings/shelves";
import { isMeantAsImport } from "./missingReference";
import { cutInCode } from "./cutInCode";
import { amount, restOfLine } from "./excess";
import type { CheckedFile, Report, Rule } from "./rule";

export const truncatedContent: Rule = {
  id: "truncated-content",
  summary: "A runtime or framework drops part of a text that it does load.",
  *check(file) {
    yield* cutSkills(file);
    yield* replacedWords(file);
    yield* cutInCode(file);
  },
};

function* cutSkills({ workspace, path }: CheckedFile): Generator<Report> {
  for (const shelved of shelvedAs(workspace, path)) {
    const { reader, shelf } = shelved;
    const source = shelf.limits && !refusalOf(workspace, shelved) && workspace.read(path);
    if (!source) continue;
    for (const name of shelf.limits!(reader)) {
      const start = reader.limit(name)?.ofBody ? layoutOf(source).body.start : 0;
      const text = source.text.slice(start);
      const [use] = limitUse(reader, name, [text]);
      if (!use || use.observed <= use.limit.value) continue;
      const { unit, limit, observed } = use;
      yield {
        source,
        span: restOfLine(source, start + offsetOfLimit(text, use)),
        severity: "warning",
        excess: { unit, limit: limit.value, observed },
        message:
          `This ${shelf.kind} has ${amount(observed, unit)}, and ${reader.runtime.title} gives the model only ` +
          `${formatNumber(limit.value)} of them ${limit.occasion ?? "when it is used"}. ` +
          `Move detail to a reference.${caveatOf(limit)}`,
      };
    }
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
        severity: "warning",
        message: `${reader.runtime.title} takes this for an import, finds no such file, and sends an error in its place. Put it in backticks.`,
        fix: { title: "Put it in backticks", edits: [{ ...word, text: `\`${source.slice(word)}\`` }] },
      };
    }
  }
}
