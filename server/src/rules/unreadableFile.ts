import { isToolLanguage } from "../code/readTools";
import { isCapturePath } from "../documents/captureFile";
import { captureAt } from "../inventory/servers/captures";
import { isDocumentPath, problemMeasuring } from "../inventory/measures/fileItems";
import { isRuntimeSettingsPath, settingsProblemAt } from "../inventory/readers/settingsFiles";
import { SourceText } from "../text/sourceText";
import type { Report, Rule } from "./rule";

export const unreadableFile: Rule = {
  id: "unreadable-file",
  summary: "A file or folder could not be read, so it is not measured.",
  *check({ workspace, path }) {
    const isCapture = isCapturePath(path);
    const unparsed = isCapture
      ? captureAt(workspace, path)?.problem
      : isRuntimeSettingsPath(path) && settingsProblemAt(workspace, path);
    if (unparsed) {
      const message = isCapture
        ? `This capture is not counted: ${unparsed.message}. Capture it again.`
        : `This file cannot be read (${unparsed.message}), so the figures assume the runtime's defaults.`;
      const source = workspace.read(path) ?? new SourceText(path, "");
      yield { source, span: unparsed.span, severity: "warning", message };
      return;
    }
    const problem = problemMeasuring(workspace, path);
    if (!problem) return;
    if (isDocumentPath(workspace, path)) yield notMeasured(path, problem, "error");
    else
      yield isToolLanguage(path) ? notMeasured(path, problem, "hint") : notMeasured(path, problem, "warning", "folder");
  },
};

export function notMeasured(path: string, cause: string, severity: Report["severity"], noun = "file"): Report {
  const message = `This ${noun} is not fully checked: ${cause}. It may be over budget unseen. Mend it, or exclude it in context-budget.yaml.`;
  return { source: new SourceText(path, ""), span: { start: 0, end: 0 }, severity, message };
}
