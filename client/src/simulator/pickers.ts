import path from "node:path";
import * as vscode from "vscode";
import { formatNumber } from "../../../shared/src/format";
import { RECORDING_EXTENSIONS } from "../../../shared/src/replay";
import type { Recording } from "../../../shared/src/simulatorMessages";
import { plain } from "../plainText";
import type { Ask, Opening } from "./panelHost";
import { POLICY_FILTERS } from "./policyFile";

const MOST_CANDIDATES = 5000;
const SKIPPED = "**/{node_modules,.git,.venv,venv,site-packages}/**";

interface Item<Value> extends vscode.QuickPickItem {
  choose?(): Value | undefined | Promise<Value | undefined>;
}

/** `last` are those of the last replay, if the panel is to go on from there. */
export async function pickRecordings(ask: Ask, last: string[] = []): Promise<Opening | undefined> {
  const options = { title: "Simulate a Token Policy", placeHolder: "Choose a recording", matchOnDescription: true };
  return (await vscode.window.showQuickPick(recordingItems(ask, last), options))?.choose?.();
}

export async function pickPolicyFile(): Promise<string | undefined> {
  const found = await vscode.workspace.findFiles("**/*token-policy.{yaml,yml,json}", SKIPPED);
  const browseForOne = async (): Promise<string | undefined> => (await browse({ filters: POLICY_FILTERS }))?.[0];
  if (found.length === 0) return browseForOne();
  // The search gives them in another order each time.
  found.sort((a, b) => a.path.localeCompare(b.path));
  const items: Item<string>[] = [
    ...found.map((uri) => ({ label: plain(vscode.workspace.asRelativePath(uri)), choose: () => uri.fsPath })),
    { label: "$(folder-opened) Browse…", choose: browseForOne },
  ];
  return (await vscode.window.showQuickPick(items, { placeHolder: "Choose a policy" }))?.choose?.();
}

async function recordingItems(ask: Ask, last: string[]): Promise<Item<Opening>[]> {
  // Recordings are often ignored by Git, so this search does not honour .gitignore.
  const files = await vscode.workspace.findFiles(`**/*{${RECORDING_EXTENSIONS.join()}}`, SKIPPED, MOST_CANDIDATES);
  const candidates = files.map(({ fsPath }) => fsPath);
  const { workspace, recent, example } = await ask("contextBudget/simulator/recordings", { candidates });
  const browsed = (label: string, options: vscode.OpenDialogOptions): Item<Opening> => ({
    label,
    alwaysShow: true,
    choose: () => browse(options).then((recordings) => recordings && { recordings }),
  });
  const exampleItem = { label: "$(beaker) The bundled example", description: "with a policy", choose: () => example };
  const lastItem = {
    label: "$(history) The last replay",
    description: plain(last.map((file) => path.basename(file)).join(", ")),
    choose: () => ({ recordings: last }),
  };
  return [
    ...(last.length > 0 ? [lastItem] : []),
    ...section("In this workspace", workspace.map(recordingItem)),
    ...section("Recent sessions here", recent.map(recordingItem)),
    ...section("No recording was found", workspace.length + recent.length === 0 ? [exampleItem] : []),
    ...section("Elsewhere", [
      browsed("$(file) Browse for files…", { canSelectMany: true }),
      browsed("$(folder-opened) Browse for a folder…", { canSelectFiles: false, canSelectFolders: true }),
    ]),
  ];
}

function recordingItem({ path: file, modified, bytes, recordedBy }: Recording): Item<Opening> {
  const when = new Date(modified).toLocaleString(vscode.env.language, { dateStyle: "medium", timeStyle: "short" });
  // A session in a database has no size of its own.
  const size = bytes > 0 ? `${formatNumber(Math.ceil(bytes / 1024))} KB · ` : "";
  return {
    label: plain(recordedBy ? `${recordedBy}, ${when}` : vscode.workspace.asRelativePath(file)),
    description: plain(size + (recordedBy ? path.basename(file) : when)),
    choose: () => ({ recordings: [file] }),
  };
}

function section<Value>(label: string, items: Item<Value>[]): Item<Value>[] {
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

async function browse(options: vscode.OpenDialogOptions): Promise<string[] | undefined> {
  return (await vscode.window.showOpenDialog(options))?.map(({ fsPath }) => fsPath);
}
