import { isDocumentPath } from "../inventory/fileItems";
import { MAX_CODE_CHARS } from "../inventory/tools";
import { isPythonPath, isToolLanguage, mayDeclareTools } from "../code/readTools";
import { SourceText } from "../text/sourceText";
import type { Workspace } from "../workspace/workspace";
import type { Report, Rule } from "./rule";

export const unreadableFile: Rule = {
  id: "unreadable-file",
  summary: "A skill, instructions or source file could not be read, so it is not measured.",
  *check({ workspace, path }) {
    const problem = workspace.problemReading(path);
    if (problem && isDocumentPath(workspace, path)) yield notMeasured(path, problem, "error");
    // Most source files hold no tool, and a .ts file may be a video.
    else if (problem && isPythonPath(path)) yield notMeasured(path, problem, "hint");
    else if (isOversizedCode(workspace, path))
      yield notMeasured(path, "it is over the limit of 1 MiB for code", "hint");
  },
};

function isOversizedCode(workspace: Workspace, path: string): boolean {
  const text = (isToolLanguage(path) && workspace.read(path)?.text) || "";
  return text.length > MAX_CODE_CHARS && mayDeclareTools(path, text);
}

export function notMeasured(path: string, cause: string, severity: Report["severity"]): Report {
  const message = `This file is not fully checked: ${cause}. It may be over budget unseen. Mend it, or exclude it in context-budget.yaml.`;
  return { source: new SourceText(path, ""), span: { start: 0, end: 0 }, severity, message };
}
