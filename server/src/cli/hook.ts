import { json } from "node:stream/consumers";
import { settingAt } from "../../../shared/src/settingsTree";
import { brokenByEdit } from "../api/edits";
import { InputError } from "../api/errors";
import { locationOf } from "./formats/location";
import { absolutePath, openWorkspace } from "./project";
import { print } from "./terminal";

/** For Claude Code's PostToolUse. It prints nothing unless the edit broke a budget. */
export async function hook(): Promise<void> {
  const event = await json(process.stdin).catch(() => undefined);
  const file = settingAt(event, ["tool_input", "file_path"]);
  const original = settingAt(event, ["tool_response", "originalFile"]);
  if (typeof file !== "string") throw new InputError("hook takes Claude Code's event for an edit, as JSON on stdin.");
  if (!/\.mdc?$/i.test(file)) return;
  const before = typeof original === "string" ? original : undefined;
  const findings = await brokenByEdit(openWorkspace(), absolutePath(file), before);
  if (findings.length === 0) return;
  const lines = findings.map(
    (finding) => `${locationOf(finding).path}:${locationOf(finding).line}: ${finding.message}`,
  );
  const additionalContext = ["Context Budget: that edit went over a budget.", ...lines].join("\n");
  print(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext } }), "json");
}
