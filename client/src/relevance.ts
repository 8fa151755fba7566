import * as vscode from "vscode";

const AGENT_FILE =
  /\/(?:skill|agents?(?:\.override)?|claude(?:\.local)?|gemini)\.md$|(?:instructions|\.agent|\.chatmode)\.md$|\/\.(?:claude|github\/agents|cursor|olav)\/.*\.mdc?$|\/\.cursorrules$/i;
const SETTINGS_FILE = /\/context-budget\.ya?ml$|token-policy\.(?:ya?ml|json)$/i;
const CODE_FILE = /\.(?:py|[cm]?[jt]sx?)$/i;
const TOOL_WORD = /(?:\b|_)tools?\s*[(=]|@[\w.]*tool|[a-z]Tool\b|TokenPolicy/;

/** Whether a document is worth starting the server for. A glance at names and text; the server decides the rest. */
export async function isRelevant(document: vscode.TextDocument): Promise<boolean> {
  const { uri } = document;
  if (uri.scheme !== "file") return false;
  if (AGENT_FILE.test(uri.path) || SETTINGS_FILE.test(uri.path)) return true;
  return CODE_FILE.test(uri.path) ? TOOL_WORD.test(document.getText()) : isInSkillFolder(uri);
}

async function isInSkillFolder(uri: vscode.Uri): Promise<boolean> {
  const candidates = ["..", "../..", "../../.."].flatMap((folder) =>
    ["SKILL.md", "AGENT.md"].map((name) => vscode.Uri.joinPath(uri, folder, name)),
  );
  const found = await Promise.allSettled(candidates.map(async (candidate) => vscode.workspace.fs.stat(candidate)));
  return found.some(({ status }) => status === "fulfilled");
}
