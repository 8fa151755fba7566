import { quantity } from "../../../shared/src/format";
import { toolsDeclaredIn } from "../inventory/tools";
import { restOfLine } from "./excess";
import type { CheckedFile, Report } from "./rule";

/** The part of `truncated-content` that is about source code. */
export function* cutInCode(file: CheckedFile): Generator<Report> {
  yield* unsentDocstrings(file);
}

function* unsentDocstrings({ workspace, path }: CheckedFile): Generator<Report> {
  for (const { tool } of toolsDeclaredIn(workspace, path)) {
    const unsent = tool.docstring?.unsent;
    if (!unsent) continue;
    yield {
      source: tool.source,
      span: restOfLine(tool.source, unsent.offset),
      severity: "warning",
      amount: unsent.lines,
      message:
        `${tool.framework} drops ${quantity(unsent.lines, "line")} of the docstring of ${tool.name}, starting here, so ` +
        "the model never reads that. Move what it needs above the first section, as plain prose.",
    };
  }
}
