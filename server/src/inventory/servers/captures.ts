import { createHash } from "node:crypto";
import { listed } from "../../../../shared/src/format";
import { parseCapture, type ParsedCapture } from "../../documents/captureFile";
import { dirname, resolve } from "../../files/paths";
import type { Workspace } from "../../project/workspace";
import { spanAt } from "../../text/dataSpans";
import type { SourceText } from "../../text/sourceText";
import type { Item } from "../item";

export { isCapturePath } from "../../documents/captureFile";

const MOST_NAMED = 4;

/** Nothing where there is no such file. */
export function captureAt(workspace: Workspace, path: string): ParsedCapture | undefined {
  if (!workspace.exists(path)) return undefined;
  const source = workspace.read(path);
  return source
    ? parseCapture(source)
    : { problem: { message: workspace.problemReading(path)!, span: { start: 0, end: 0 } } };
}

/** Why a capture tells nothing, with the line at fault. */
export function captureProblemAt(workspace: Workspace, path: string): string | undefined {
  const problem = captureAt(workspace, path)?.problem;
  const source = problem && workspace.read(path);
  return source ? `${problem.message}, on line ${source.lineNumberAt(problem.span.start)}` : problem?.message;
}

/** Dates would not survive a checkout, so a capture keeps a digest of what it depends on. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** "agent.py has changed", if any of the files that the capture at `path` was made from has. */
export function changedSources(
  workspace: Workspace,
  path: string,
  sources: Record<string, string>,
): string | undefined {
  const changed = Object.keys(sources).filter((file) => {
    const source = workspace.read(resolve(dirname(dirname(path)), file));
    return !source || digestOf(source.text) !== sources[file];
  });
  const named =
    changed.length > MOST_NAMED
      ? [...changed.slice(0, MOST_NAMED - 1), `${changed.length - MOST_NAMED + 1} more files`]
      : changed;
  return changed.length > 0 ? `${listed(named)} ${changed.length > 1 ? "have" : "has"} changed` : undefined;
}

/** An item whose text stands at `place` in a capture. That is looked up only when it is shown. */
export function capturedItem(
  source: SourceText,
  place: (string | number)[],
  item: Omit<Item, "source" | "span">,
): Item {
  return {
    ...item,
    source,
    lines: item.kind === "tool" ? null : undefined,
    get span() {
      return spanAt(source, place);
    },
  };
}
