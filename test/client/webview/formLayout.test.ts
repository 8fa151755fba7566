import assert from "node:assert/strict";
import { EMPTY_STATE, edited, isUnsaved, type Edit, type PanelState } from "../../../client/src/simulator/panelState";
import { agentKeys, firstSettings, layOut, type Item } from "../../../client/webview/controls/formLayout";
import { checkPolicy, policyFields } from "../../../server/src/api/replay";
import { STAGES } from "../../../server/src/simulator/stages";
import type { Settings } from "../../../shared/src/settingsTree";

const RECORDED = { agents: ["main", "helper"], tools: [], largestCall: 41_000 };
const stateWith = (policy: Settings): PanelState => ({ ...EMPTY_STATE, policy, source: { settings: policy } });

function allItems(policy: Settings, agent?: string): Item[] {
  const flat = (item: Item): Item[] => {
    if (item.kind === "setting") return [item];
    return [item, ...(item.kind === "block" ? item.items : item.tools.flatMap(({ items }) => items))];
  };
  return layOut(policyFields(), policy, agent).flatMap(({ items }) => items.flatMap(flat));
}

/** The state after the control at `name` is given `value`, which for a switch is on or off. */
function using(state: PanelState, name: string, value: unknown): PanelState {
  const item = allItems(state.policy, state.editedAgent).find(({ path }) => path.join(".") === name)!;
  const { path, within } = item;
  const edit: Edit =
    item.kind === "block"
      ? {
          type: "switch",
          path,
          within,
          first: firstSettings(item.sizes, RECORDED.largestCall),
          on: value === true,
        }
      : { type: "set", path, within, value };
  return edited(state, edit);
}

describe("the policy form", () => {
  it("has a control for every key of every stage, under its heading", () => {
    const groups = layOut(policyFields(), {}, undefined);
    for (const { group, settings, owner } of STAGES) {
      const { keys, isPerAgent } = groups.find(({ title }) => title === group)!;
      assert.ok(Object.keys(settings).every((key) => keys.includes(key)) && isPerAgent === (owner === "agent"), group);
    }
    assert.ok(groups.every(({ title }) => title !== "Other settings"));
  });

  it("switches each block on to a valid policy that acts on this recording, and off to none", () => {
    const blocks = allItems({}).flatMap(({ kind, path }) => (kind === "block" ? path.join(".") : []));
    assert.deepEqual(blocks, ["summarize", "clear_tool_results", "trim", "runtime", "guard"]);
    for (const name of blocks) {
      const on = using(EMPTY_STATE, name, true);
      checkPolicy(on.policy);
      assert.deepEqual(using(on, name, false).policy, {});
    }
    assert.deepEqual(using(EMPTY_STATE, "trim", true).policy, { trim: { max_tokens: 31_000 } });
  });

  it("is saved again once a setting is set and cleared, and keeps a block that is switched on", () => {
    assert.equal(isUnsaved(using(using(EMPTY_STATE, "memory.top_k", 2), "memory.top_k", undefined)), false);
    const cleared = (policy: Settings, name: string): Settings => using(stateWith(policy), name, undefined).policy;
    assert.deepEqual(cleared({ guard: { maxPercent: 5 } }, "guard.maxPercent"), { guard: {} });
    assert.deepEqual(cleared({ tool_limits: { a: { hard: true } } }, "tool_limits.a.hard"), { tool_limits: { a: {} } });
  });

  it("gives back a block's settings when it is switched on again", () => {
    const state = stateWith({ summarize: { trigger_tokens: 7, keep_messages: 3 } });
    assert.deepEqual(using(using(state, "summarize", false), "summarize", true).policy, state.policy);
  });

  it("edits the chosen agent's entry, which stays when it is emptied, and the runtime's settings at the top", () => {
    const state = { ...stateWith({ agents: { helper: { trim: { max_tokens: 5 } } } }), editedAgent: "helper" };
    const { policy } = using(using(state, "agents.helper.trim", false), "tier", "small");
    assert.deepEqual(policy, { agents: { helper: {} }, tier: "small" });
    assert.ok(layOut(policyFields(), {}, "helper").every(({ isPerAgent }) => !isPerAgent));
    assert.deepEqual(agentKeys({ agents: { writer: null } }, "gone", RECORDED), [
      "*",
      "main",
      "helper",
      "writer",
      "gone",
    ]);
  });
});
