import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isObject } from "../../../shared/src/objects";
import { settingAt, type Settings } from "../../../shared/src/settingsTree";
import type { SettingField } from "../../../shared/src/simulatorMessages";
import { chooser, edit } from "../host";
import { Choice, controlId, Setting, Switch } from "./fields";
import { agentKeys, firstSettings, isOn, layOut, type Group, type Item, type Recorded } from "./formLayout";

interface Form {
  policy: Settings;
  recorded: Recorded;
}

/** A control for every setting of a policy: the top level's, or those of `agent`. */
export function PolicyForm({ fields, agent, ...form }: Form & { fields: SettingField[]; agent?: string }): VNode {
  const groups = layOut(fields, form.policy, agent);
  const [own, runtime] = [true, false].map((isOwn) =>
    groups
      .filter(({ isPerAgent }) => isPerAgent === isOwn)
      .map((group, index) => <Fold key={group.title} {...form} group={group} open={isOwn && index === 0} />),
  );
  return (
    <>
      <AgentChooser {...form} agent={agent} />
      <div id="form">
        {own}
        {runtime!.length > 0 && <p class="muted small runtime">For every agent</p>}
        {runtime}
      </div>
    </>
  );
}

/** Whose settings the form edits, and whether that agent has a policy of its own or is exempt. */
function AgentChooser({ policy, recorded, agent }: Form & { agent?: string }): VNode {
  const keys = agentKeys(policy, agent, recorded).map((key): [string, string] => [
    key,
    key === "*" ? "every agent (*)" : key,
  ]);
  const path = ["agents", agent ?? ""];
  const entry = settingAt(policy, path);
  return (
    <div id="edited-agent">
      {keys.length > 0 && (
        <div class="field">
          <label for="policy-agent">Settings for</label>
          <Choice
            id="policy-agent"
            value={agent}
            none="the root agent"
            options={keys}
            commit={chooser("editedAgent")}
          />
        </div>
      )}
      {agent !== undefined && (
        <>
          <Switch
            id={controlId(path)}
            on={isObject(entry)}
            turn={(on) => edit({ type: "switch", path, on, first: {}, within: [] })}
          >
            Has a policy of its own
          </Switch>
          <Switch id="agent-exempt" on={entry === null} turn={(on) => edit({ type: "exempt", path, on })}>
            Is exempt from any policy
          </Switch>
        </>
      )}
    </div>
  );
}

/** A group opens when it comes to hold a setting, and is marked while it is closed. */
function Fold({ group: { title, base, keys, items }, open, ...form }: Form & { group: Group; open: boolean }): VNode {
  const fold = useRef<HTMLDetailsElement>(null);
  const inUse = keys.some((key) => settingAt(form.policy, [...base, key]) !== undefined);
  useLayoutEffect(() => void (fold.current!.open ||= inUse), [inUse]);
  return (
    <details ref={fold} id={`group-${keys[0]}`} open={open} class={inUse ? "in-use" : ""}>
      <summary>{title}</summary>
      {controls(items, form)}
    </details>
  );
}

function controls(items: Item[], form: Form): VNode[] {
  return items.flatMap((item) => {
    const { path, within } = item;
    const [id, value] = [controlId(path), settingAt(form.policy, path)];
    if (item.kind === "byTool") return <ByTool key={id} {...form} item={item} />;
    if (item.kind === "setting") {
      const commit = (typed: unknown): void => edit({ type: "set", path, value: typed, within });
      return <Setting key={id} field={item.field} path={path} value={value} commit={commit} />;
    }
    const first = firstSettings(item.sizes, form.recorded.largestCall);
    return [
      <Switch
        key={id}
        id={id}
        title={item.field.description}
        on={isOn(item.field, value)}
        turn={(on) => edit({ type: "switch", path, on, first, within })}
      >
        <code>{path.at(-1)}</code>
      </Switch>,
      ...controls(item.items, form),
    ];
  });
}

function ByTool({ item: { path, within, tools }, ...form }: Form & { item: Extract<Item, { kind: "byTool" }> }): VNode {
  const box = useRef<HTMLInputElement>(null);
  const turn = (tool: string, on: boolean): void =>
    edit({ type: "switch", path: [...path, tool], on, first: {}, within });
  const add = (): void => {
    const typed = box.current!.value.trim();
    box.current!.value = "";
    if (typed !== "" && !tools.some(({ name }) => name === typed)) turn(typed, true);
  };
  return (
    <>
      {tools.map(({ name, items }) => (
        <div key={name} class="tool" role="group" aria-label={name}>
          <div class="field">
            <strong>
              {name}
              {settingAt(form.policy, [...path, name]) === null && " (lifted)"}
            </strong>
            <button class="link" onClick={() => turn(name, false)}>
              Remove
            </button>
          </div>
          {controls(items, form)}
        </div>
      ))}
      <div class="inline">
        <input
          ref={box}
          id="new-tool"
          type="text"
          list="recorded-tools"
          placeholder="tool name or glob"
          aria-label="Tool to limit"
          onKeyDown={({ key }) => key === "Enter" && add()}
        />
        <button onClick={add}>Add</button>
      </div>
      <datalist id="recorded-tools">
        {form.recorded.tools.map((tool) => (
          <option value={tool} />
        ))}
      </datalist>
    </>
  );
}
