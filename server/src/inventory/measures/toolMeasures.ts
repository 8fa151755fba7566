// Tools and servers' instructions, from source or from a capture.
import { isCapturePath } from "../../documents/captureFile";
import { settingsFor } from "../../project/settings";
import type { Workspace } from "../../project/workspace";
import { cutBy } from "../../runtimes/kit/cut";
import { agentsMadeIn } from "../agents/codeAgents";
import { toolsDeclaredIn } from "../agents/tools";
import type { Item } from "../item";
import { readersFor } from "../readers/readers";
import { mcpDeliveryOf } from "../servers/mcpItems";
import { cutMeasures, measureOf, restOfLine, tokensMeasure, type Measure } from "./measure";

export function docstringMeasures(workspace: Workspace, path: string): Measure[] {
  const limit = settingsFor(workspace, path).budgets.docstring.lines;
  return toolsDeclaredIn(workspace, path).flatMap((item) => {
    const { docstring, source } = item.tool;
    // Beside an explicit description, the docstring is for people and costs nothing.
    if (!docstring?.isSent) return [];
    const about = { subject: `tool ${item.name}`, item, budget: "docstring" } as const;
    return measureOf(about, "lines", docstring.lines, limit, () => ({ source, span: docstring.span }));
  });
}

export function descriptorMeasures(workspace: Workspace, path: string): Measure[] {
  const limit = settingsFor(workspace, path).budgets.tool.tokens;
  const inSource = toolsDeclaredIn(workspace, path).flatMap((item) => {
    const { tool } = item;
    const about = { subject: `tool ${item.name}`, item };
    const name = { source: tool.source, span: tool.nameSpan };
    const cuts = (tool.overMcp ? readersFor(workspace, path) : []).flatMap((reader) => {
      const cut = cutBy(reader, "mcp_description_chars", tool.descriptor.description ?? "");
      return cutMeasures({ ...about, reader }, cut, ({ offset }) => {
        const inSource = tool.locateInDescription(offset);
        return inSource === undefined ? name : restOfLine(tool.source, inSource);
      });
    });
    return [tokensMeasure({ ...about, budget: "tool" }, limit, () => name), ...cuts];
  });
  return [...inSource, ...capturedMeasures(workspace, path, "tool")];
}

export function serverInstructionMeasures(workspace: Workspace, path: string): Measure[] {
  const inSource = agentsMadeIn(workspace, path).flatMap(({ code: { isServer, prompt }, prompt: item }) =>
    (isServer && item ? readersFor(workspace, path) : []).flatMap((reader) =>
      cutMeasures(
        { subject: `prompt ${item!.name}`, item: item!, reader },
        cutBy(reader, "mcp_instructions_chars", prompt!.text),
        ({ offset }) => restOfLine(prompt!.source, prompt!.locate(offset) ?? prompt!.span.start),
      ),
    ),
  );
  return [...inSource, ...capturedMeasures(workspace, path, "prompt")];
}

function capturedMeasures(workspace: Workspace, path: string, kind: Item["kind"]): Measure[] {
  return (isCapturePath(path) ? readersFor(workspace, path) : []).flatMap((reader) =>
    (mcpDeliveryOf(workspace, reader).byCapture.get(path) ?? [])
      .filter((item) => item.kind === kind)
      .flatMap((item) => cutMeasures({ subject: `${kind} ${item.name}`, item, reader }, item.cut, () => item)),
  );
}
