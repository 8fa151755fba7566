import { listed } from "../../../../shared/src/format";
import { captureName, isCapturePath, type CapturedRequest } from "../../documents/captureFile";
import { tokenizerOfModel } from "../../text/tokenizers";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import type { Account, Scope } from "./account";
import { captureAt, capturedItem, changedSources } from "../servers/captures";
import { portablePath } from "../item";

export function captureAccounts(workspace: Workspace, { files }: Scope): Account[] {
  return files.filter(isCapturePath).flatMap((path) => captureAccountsAt(workspace, path));
}

/** An account for each kind of request that the command sent. A server's capture has none of its own. */
export const captureAccountsAt = query((workspace, path): Account[] => {
  const capture = captureAt(workspace, path)?.capture;
  if (capture?.kind !== "command") return [];
  const changed = changedSources(workspace, path, capture.sources);
  return capture.requests.map((request, index) => {
    const account = accountOf(workspace, path, request, index);
    const note = `This capture is out of date: ${changed} since. Capture it again.`;
    return changed ? { ...account, outdated: true, notes: [note, ...account.notes] } : account;
  });
});

function accountOf(workspace: Workspace, path: string, request: CapturedRequest, index: number): Account {
  const { system, tools, provider_tools: unseen = [], output_schema: schema } = request;
  const [source, settings] = [workspace.read(path)!, settingsFor(workspace, path)];
  const name = captureName(path) + (index > 0 ? ` (${index + 1})` : "");
  const model = settings.model ?? request.model;
  const tokenizer = settings.chosenTokenizer ?? tokenizerOfModel(model);
  const prompts = [
    { key: "system", name, text: system },
    { key: "output_schema", name: "Output schema", text: schema ? JSON.stringify(schema) : "" },
  ];
  const items = [
    ...prompts
      .filter(({ text }) => text)
      .map(({ key, ...prompt }) =>
        capturedItem(source, ["requests", index, key], { ...prompt, kind: "prompt", load: "always", tokenizer }),
      ),
    ...tools.map(({ deferred, ...descriptor }, at) =>
      capturedItem(source, ["requests", index, "tools", at, "name"], {
        ...{ kind: "tool", name: descriptor.name, load: deferred ? "deferred" : "always" },
        ...{ text: JSON.stringify(descriptor), tokenizer },
      }),
    ),
  ];
  return {
    id: `capture:${portablePath(workspace, path)}${index > 0 ? `#${index + 1}` : ""}`,
    ...{ kind: "capture", name, path, window: settings.window, model, tokenizer },
    standing: items.filter(({ load }) => load === "always"),
    later: () => items.filter(({ load }) => load !== "always"),
    partial: unseen.length > 0,
    notes:
      unseen.length > 0
        ? [`The provider writes the text of these tools, so they are not counted: ${listed(unseen)}.`]
        : [],
  };
}
