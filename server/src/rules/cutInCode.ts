import { formatNumber, quantity } from "../../../shared/src/format";
import { agentsMadeIn } from "../inventory/agents/codeAgents";
import { readersFor } from "../inventory/readers/readers";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { toolsDeclaredIn } from "../inventory/agents/tools";
import { countChars, offsetAfterChars } from "../text/counting";
import { amount, restOfLine } from "./excess";
import type { CheckedFile, Report } from "./rule";

/** The part of `truncated-content` that is about source code. */
export function* cutInCode(file: CheckedFile): Generator<Report> {
  yield* unsentDocstrings(file);
  yield* cutServerInstructions(file);
}

function* cutServerInstructions({ workspace, path }: CheckedFile): Generator<Report> {
  for (const { code } of agentsMadeIn(workspace, path)) {
    const { prompt, name, isServer } = code;
    if (!isServer || !prompt) continue;
    const observed = countChars(prompt.text);
    for (const reader of readersFor(workspace, path)) {
      const limit = reader.limit("mcp_instructions_chars");
      if (!limit || observed <= limit.value) continue;
      yield {
        source: prompt.source,
        span: restOfLine(prompt.source, prompt.locate(offsetAfterChars(prompt.text, limit.value)) ?? prompt.span.start),
        severity: "warning",
        excess: { unit: "chars", limit: limit.value, observed },
        message:
          `The instructions of ${name} have ${amount(observed, "chars")}, and ${reader.runtime.title} gives the model ` +
          `only ${formatNumber(limit.value)} of them. Shorten them, or put what matters first.${caveatOf(limit)}`,
      };
    }
  }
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
