// The page's side of its talk with the host.
import type { ButtonHTMLAttributes, VNode } from "preact";
import type { WebviewApi } from "vscode-webview";
import type { ActionName, PageData, ToHost } from "../src/simulator/panelMessages";
import { edited, EMPTY_STATE, type Choices, type Edit } from "../src/simulator/panelState";

export type { PageData };

const editor: WebviewApi<never> = acquireVsCodeApi();
let draw: (data: PageData) => void;
let data: PageData = {
  state: EMPTY_STATE,
  edits: 0,
  status: { notices: [], stale: false, unread: 0 },
  fields: [],
  targets: [],
  agents: [],
  replay: null,
  opened: null,
};

export function connect(drawPage: typeof draw): void {
  draw = drawPage;
  window.addEventListener("message", ({ data: news }: MessageEvent<Partial<PageData>>) => {
    // A state that lacks an edit of this page would undo what is being typed.
    if ((news.edits ?? Infinity) >= data.edits) draw((data = { ...data, ...news }));
  });
  send({ type: "ready" });
}

export function send(message: ToHost): void {
  editor.postMessage(message);
}

/** Shows the edit at once. The host makes the same of it. */
export function edit(change: Edit): void {
  send({ type: "edit", edit: change });
  draw((data = { ...data, state: edited(data.state, change), edits: data.edits + 1 }));
}

export function chooser<Name extends keyof Choices>(choice: Name): (value: Choices[Name]) => void {
  return (value) => edit({ type: "choose", choice, value });
}

/** A button that asks the host to act. */
export function Action({
  type,
  ...rest
}: { type: ActionName } & Omit<ButtonHTMLAttributes<HTMLButtonElement>, "type">): VNode {
  return <button id={type} onClick={() => send({ type })} {...rest} />;
}
