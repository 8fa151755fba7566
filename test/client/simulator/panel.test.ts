import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { CancellationTokenSource } from "vscode-languageserver";
import { SimulatorPanel } from "../../../client/src/simulator/panel";
import type { PanelHost } from "../../../client/src/simulator/panelHost";
import type { PageData, Status, ToHost } from "../../../client/src/simulator/panelMessages";
import { EMPTY_STATE, isUnsaved, type PanelState } from "../../../client/src/simulator/panelState";
import type { Settings } from "../../../shared/src/settingsTree";
import type { ShownReport } from "../../../shared/src/shownReport";
import { eventually } from "../../editor/support/eventually";
import { adkEvent } from "../../recordings/samples";
import { memoryServer, type TestClient } from "../../support/languageClient";
import { piSession } from "../../support/piSession";
import { words } from "../../support/recordings";
import { scratchFolder } from "../../support/scratch";

const HARNEST = { name: "harnest", title: "Harnest" };

/** An editor whose policy files are in memory, in front of the real server. */
class FakeEditor implements PanelHost {
  readonly files = new Map<string, Settings>();
  readonly page = {} as PageData;
  readonly asked: string[] = [];
  state: PanelState = EMPTY_STATE;
  answer: "save" | "discard" | undefined;
  questions = 0;
  saveAs?: string;
  clipboard = "";
  private onFileChange?: () => void;

  constructor(private readonly client: TestClient) {}

  ask: PanelHost["ask"] = (method, params, signal) => {
    this.asked.push(path.basename(method));
    const work = new CancellationTokenSource();
    signal?.addEventListener("abort", () => work.cancel());
    return this.client.connection.sendRequest(method, params, work.token);
  };
  post = (news: Partial<PageData>): void => void Object.assign(this.page, news);
  keep = (state: PanelState): void => void (this.state = JSON.parse(JSON.stringify(state)) as PanelState);
  homeFolder = (): string => "/project";
  readPolicy = (file: string): Promise<Settings | undefined> => Promise.resolve(this.files.get(file));
  watchPolicy = (_: string, onChange: () => void): (() => void) => {
    this.onFileChange = onChange;
    return () => (this.onFileChange = undefined);
  };
  savePolicy: PanelHost["savePolicy"] = ({ policy }, file) => {
    const into = file !== undefined && this.files.has(file) ? file : this.saveAs;
    if (into !== undefined) this.files.set(into, policy);
    return Promise.resolve(into);
  };
  askAboutUnsaved: PanelHost["askAboutUnsaved"] = () => Promise.resolve(++this.questions).then(() => this.answer);
  copy = (text: string): Promise<unknown> => Promise.resolve((this.clipboard = text));
  pickRecordings = (): Promise<undefined> => Promise.resolve(undefined);
  pickPolicyFile = this.pickRecordings;
  showFile = this.pickRecordings;
  showDiff = this.pickRecordings;

  changeFile(file: string, settings?: Settings): void {
    if (settings) this.files.set(file, settings);
    else this.files.delete(file);
    this.onFileChange?.();
  }

  get status(): Status {
    return this.page.status;
  }

  get notices(): string {
    return this.status.notices.map(({ text }) => text).join("\n");
  }

  /** The report, once it is that of the present settings. */
  settled(): Promise<ShownReport> {
    return eventually(() => {
      assert.deepEqual([this.status.progress, this.status.stale], [undefined, false], this.notices);
      return JSON.parse(this.page.replay!.report) as ShownReport;
    });
  }
}

describe("the simulator panel's logic", () => {
  const [FILE, OTHER] = ["a", "b"].map((name) => path.resolve(`/project/${name}.token-policy.yaml`)) as [
    string,
    string,
  ];
  let editor: FakeEditor;
  let panel: SimulatorPanel;
  let folder: string;
  const send = (message: ToHost): Promise<void> => panel.receive(message);
  const set = (key: string, value: unknown): Promise<void> =>
    send({ type: "edit", edit: { type: "set", path: [key], value, within: [] } });

  beforeEach(async () => {
    editor = new FakeEditor(await memoryServer({}));
    editor.files.set(FILE, { keep_recent_turns: 4 }).set(OTHER, { enforce: true });
    folder = scratchFolder({ "run.jsonl": piSession(6) });
    panel = new SimulatorPanel(editor, EMPTY_STATE);
    await panel.open({ recordings: [path.join(folder, "run.jsonl")], policyFile: FILE });
  });
  afterEach(() => editor.ask("contextBudget/simulator/release", {}));

  it("replays when a setting changes, and not when only a choice does", async () => {
    await editor.settled();
    await send({ type: "edit", edit: { type: "choose", choice: "selection", value: { call: 3 } } });
    await set("keep_recent_turns", 1);
    assert.equal((await editor.settled()).conversations[0]!.calls.at(-1)!.turns_removed, 5);
    assert.deepEqual(editor.asked, ["replay", "replay"]);
    assert.equal(editor.page.edits, 2);
  });

  it("goes on in a new panel from the state that was kept, and takes in what the file gained meanwhile", async () => {
    await set("enforce", true);
    await send({ type: "pin" });
    await send({ type: "edit", edit: { type: "choose", choice: "editedAgent", value: "helper" } });
    const kept = editor.state;
    panel.dispose();
    editor.files.set(FILE, { keep_recent_turns: 2 });
    await new SimulatorPanel(editor, kept).open({});
    const { policy, pinned, editedAgent } = editor.state;
    assert.deepEqual([policy, pinned, editedAgent], [{ keep_recent_turns: 2, enforce: true }, kept.pinned, "helper"]);
  });

  it("asks before another policy replaces unsaved settings, and only then", async () => {
    await set("max_model_calls", 3);
    await panel.open({ policyFile: FILE });
    assert.equal(editor.questions, 0);
    await panel.open({ policy: { enforce: true }, origin: "a lens" });
    assert.deepEqual([editor.questions, editor.state.policy], [1, { keep_recent_turns: 4, max_model_calls: 3 }]);
    editor.answer = "save";
    await panel.open({ policyFile: OTHER });
    assert.deepEqual([editor.files.get(FILE)?.max_model_calls, editor.state.policy], [3, { enforce: true }]);
    await panel.open({ policy: { observe: false }, origin: "a lens" });
    await panel.open({ policyFile: FILE });
    assert.equal(editor.questions, 2);
  });

  it("keeps unsaved settings if saving them is cancelled", async () => {
    await panel.open({ policy: {}, origin: "a lens" });
    await set("max_model_calls", 3);
    editor.answer = "save";
    await panel.open({ policyFile: OTHER });
    assert.deepEqual(editor.state.policy, { max_model_calls: 3 });
    editor.answer = "discard";
    await panel.open({ policyFile: OTHER });
    assert.deepEqual(editor.state.policy, { enforce: true });
  });

  it("takes a policy whose file is gone for unsaved, and follows a rename in the editor", async () => {
    editor.changeFile(FILE);
    await eventually(() => assert.match(editor.notices, /no longer exists/));
    assert.deepEqual([isUnsaved(editor.state), editor.state.policy], [true, { keep_recent_turns: 4 }]);
    const moved = path.resolve("/moved", path.basename(FILE));
    editor.files.set(moved, { keep_recent_turns: 4 });
    await panel.noteRenamed(path.resolve("/elsewhere"), path.resolve("/nowhere"));
    await panel.noteRenamed(path.dirname(FILE), path.dirname(moved));
    assert.deepEqual([editor.state.source.file, isUnsaved(editor.state)], [moved, false]);
  });

  it("answers no question about a call of a replay that another has replaced", async () => {
    await editor.settled();
    const address = { replay: editor.page.replay!.id, conversation: 0, call: 12 };
    await panel.open({ recordings: [scratchFolder({ "small.jsonl": piSession(1) })] });
    await editor.settled();
    for (const type of ["openCall", "compareRequests"] as const) await send({ type, address });
    assert.deepEqual([editor.notices, editor.page.opened], ["", undefined]);
    await send({ type: "openCall", address: { ...address, replay: editor.page.replay!.id, call: 2 } });
    assert.equal(editor.page.opened?.address.call, 2);
  });

  it("names a recording that a reload no longer finds, whether it was chosen by name or by its folder", async () => {
    for (const byName of [true, false]) {
      const logs = scratchFolder({ "a.jsonl": piSession(1), "b.jsonl": piSession(2), "notes.json": "{}" });
      await panel.open({ recordings: byName ? ["a.jsonl", "b.jsonl"].map((name) => path.join(logs, name)) : [logs] });
      await editor.settled();
      assert.equal(editor.notices, "");
      fs.rmSync(path.join(logs, "b.jsonl"));
      await eventually(() => assert.notEqual(Date.now(), editor.state.openedAt));
      await send({ type: "reload" });
      await editor.settled();
      assert.match(editor.notices, /^The figures leave out \S*b\.jsonl[^\n]*$/);
      assert.equal(editor.status.unread, Number(byName));
    }
  });

  it("ends an exemption with just what it replaced", async () => {
    const [path, own] = [["agents", "helper"], { max_model_calls: 7 }];
    const after = async (type: "switch" | "exempt", on: boolean): Promise<unknown> => {
      await send({ type: "edit", edit: { type, path, on, first: {}, within: [] } });
      return editor.state.policy.agents;
    };
    await set("agents", { helper: own });
    assert.deepEqual([await after("exempt", true), await after("exempt", false)], [{ helper: null }, { helper: own }]);
    await after("switch", false);
    assert.deepEqual([await after("exempt", true), await after("exempt", false)], [{ helper: null }, undefined]);
    await after("exempt", true);
    assert.deepEqual(await after("switch", true), { helper: own });
  });

  it("gives a bad setting one message, with all that it prevented", async () => {
    await set("keep_recent_turns", -2);
    await send({ type: "save" });
    await eventually(() =>
      assert.match(editor.notices, /^Not replayed or saved\. [^\n]*keep_recent_turns is -2[^\n]*$/),
    );
    assert.deepEqual(editor.files.get(FILE), { keep_recent_turns: 4 });
  });

  it("refuses to pin an invalid policy", async () => {
    await set("max_model_calls", 0);
    await send({ type: "pin" });
    assert.match(editor.notices, /^Not (replayed or )?pinned.*max_model_calls is 0/);
    await set("max_model_calls", 1);
    await editor.settled();
    assert.equal(editor.state.pinned, undefined);
  });

  it("says all that Tune changed, leaves the budgets in force, and can undo it", async () => {
    const events = ["lead", "lead", "helper", "helper", "writer"].flatMap((agent) => [
      adkEvent("user", "user", words(100)),
      adkEvent(agent, "model", "ok"),
    ]);
    fs.writeFileSync(path.join(folder, "team.json"), JSON.stringify({ events }));
    const policy = { max_input_tokens: 30_000, enforce: true, trim: { max_tokens: 9000 }, agents: { writer: null } };
    await panel.open({ recordings: [path.join(folder, "team.json")], policy });
    await send({ type: "tune", fit: 150, target: HARNEST });
    await editor.settled();
    assert.match(
      editor.notices,
      /changed only: agents.helper.keep_recent_turns: 1, keep_recent_turns: 1, no trim.max_tokens\. .* exempt: writer\.$/,
    );
    const tuned = editor.state;
    await set("max_input_tokens", 10);
    assert.equal((await editor.settled()).summary.totals.blocked, 2);
    await new SimulatorPanel(editor, tuned).receive({ type: "edit", edit: { type: "undo" } });
    assert.deepEqual(editor.state.policy, policy);
  });

  it("leaves the policy alone when Tune is cancelled", async () => {
    await editor.settled();
    const tuning = send({ type: "tune", fit: 1500, target: HARNEST });
    await send({ type: "cancel" });
    await tuning;
    assert.deepEqual([editor.notices, editor.state.policy], ["Cancelled.", { keep_recent_turns: 4 }]);
  });

  it("copies an export, and shows what the library cannot carry", async () => {
    await set("trim", { max_tokens: 2000 });
    await send({ type: "copyAs", target: { name: "langchain-js", title: "LangChain JS" } });
    assert.match(editor.clipboard, /has (\d+) for[^]*maxTokens: \1,/);
    assert.match(editor.notices, /Copied.*\n.*cannot carry keep_recent_turns.*\n.*measured on your recordings/);
  });
});
