import * as vscode from "vscode";

const OWN_FILE = /\/(?:skill|agent)\.md$|instructions\.md$|\/context-budget\.ya?ml$|token-policy\.(?:ya?ml|json)$/i;
const MARKDOWN_FILE = /\.mdc?$/i;
const CODE_FILE = /\.(?:py|[cm]?[jt]sx?)$/i;
const AGENT_WORD =
  /(?:\b|_)tools?\s*[(=]|@[\w.]*tool|[a-z]Tool\b|TokenPolicy|MCP\b|McpServer|Agent\(|SystemMessage|role["']?: ["']system|llm\.a?invoke\(|(?:PROMPT|INSTR)\w*\s*=|\b(?:instructions?|system(?:_prompt|Prompt)?)\s*[=:]/;

/** The runtimes' files and folders, which the manifest lists. */
export function marksOf({ extension }: vscode.ExtensionContext): string[] {
  const { activationEvents } = extension.packageJSON as { activationEvents: string[] };
  return activationEvents.flatMap((event) => /^workspaceContains:(.+)/.exec(event)?.[1] ?? []);
}

/** Whether a document is worth starting the server for. A glance at names and text; the server decides the rest. */
export async function isRelevant(document: vscode.TextDocument, marks: readonly string[]): Promise<boolean> {
  const { uri } = document;
  if (uri.scheme !== "file") return false;
  const steps = `${uri.path}/`.toLowerCase();
  if (OWN_FILE.test(uri.path)) return true;
  if (CODE_FILE.test(uri.path)) return AGENT_WORD.test(document.getText());
  if (marks.some((mark) => steps.includes(`/${mark.toLowerCase()}/`))) return true;

  const skills = ["..", "../..", "../../.."].flatMap((folder) =>
    ["SKILL.md", "AGENT.md"].map((name) => vscode.Uri.joinPath(uri, folder, name)),
  );
  // Instructions may import any of the project's documents.
  const root = MARKDOWN_FILE.test(uri.path) ? vscode.workspace.getWorkspaceFolder(uri)?.uri : undefined;
  const signs = [...skills, ...(root ? marks.map((mark) => vscode.Uri.joinPath(root, mark)) : [])];
  const found = await Promise.allSettled(signs.map(async (sign) => vscode.workspace.fs.stat(sign)));
  return found.some(({ status }) => status === "fulfilled");
}
