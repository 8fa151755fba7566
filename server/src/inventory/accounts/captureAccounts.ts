import { listed } from "../../../../shared/src/format";
import { captureName, isCapturePath, type CapturedRequest } from "../../documents/captureFile";
import { Size } from "../../text/size";
import { tokenizerOfModel } from "../../text/tokenizers";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { emptyAccount, type Account, type Scope } from "./account";
import { captureAt, capturedItem, changedSources } from "../servers/captures";
import type { Item } from "../item";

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
  const prompt = (key: string, name: string, text: string): Item | [] => {
    const size = new Size(text, tokenizer);
    return text ? capturedItem(source, ["requests", index, key], { kind: "prompt", name, load: "always", size }) : [];
  };
  const items = [
    prompt("system", name, system),
    prompt("output_schema", "Output schema", schema ? JSON.stringify(schema) : ""),
    tools.map(({ deferred, ...descriptor }, at) =>
      capturedItem(source, ["requests", index, "tools", at, "name"], {
        kind: "tool",
        name: descriptor.name,
        load: deferred ? "deferred" : "always",
        size: new Size(JSON.stringify(descriptor), tokenizer),
      }),
    ),
  ].flat();
  const note = `The provider writes the text of these tools, so they are not counted: ${listed(unseen)}.`;
  const empty = emptyAccount(workspace, "capture", path, name);
  return {
    ...empty,
    id: empty.id + (index > 0 ? `#${index + 1}` : ""),
    model,
    tokenizer,
    standing: items.filter(({ load }) => load === "always"),
    later: () => items.filter(({ load }) => load !== "always"),
    partial: unseen.length > 0,
    notes: unseen.length > 0 ? [note] : [],
  };
}
