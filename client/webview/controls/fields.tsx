import type { ComponentChildren, InputHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SettingField } from "../../../shared/src/simulatorMessages";

interface SettingProps {
  field: SettingField;
  /** The field's own path, with any `*` filled in. */
  path: string[];
  value: unknown;
  commit: (value: unknown) => void;
}

export function Setting(props: SettingProps): VNode {
  const { field, path, value, commit } = props;
  const { stops, description } = field;
  const stop =
    stops && Math.max(0, typeof value === "number" ? stops.findLastIndex((each) => each <= value) : stops.length);
  return (
    <div class="field" title={description}>
      <label for={controlId(path)}>
        <code>{path.at(-1)}</code>
      </label>
      <Control {...props} />
      {stops && (
        <input
          type="range"
          max={stops.length}
          value={stop}
          class={stop === stops.length ? "off" : ""}
          aria-label={`${path.at(-1)}, in steps`}
          aria-valuetext={String(stops[stop!] ?? "no limit")}
          onInput={({ currentTarget }) => commit(stops[currentTarget.valueAsNumber])}
        />
      )}
    </div>
  );
}

function Control({ field, path, value, commit }: SettingProps): VNode {
  const { type, choices, byDefault, placeholder } = field;
  const named = { id: controlId(path), "aria-description": field.description };
  if (choices) {
    const chosen = typeof value === "string" ? value.toLowerCase() : "";
    return (
      <Choice {...named} value={chosen} none="not set" options={choices.map((name) => [name, name])} commit={commit} />
    );
  }
  if (type === "boolean") {
    const [usual, checked] = [byDefault === true, (value ?? byDefault) === true];
    return (
      <input
        {...named}
        type="checkbox"
        checked={checked}
        onChange={() => commit(checked === usual ? !checked : undefined)}
      />
    );
  }
  if (type === "integer" || type === "number") {
    const range = { min: field.minimum, max: field.maximum, step: type === "integer" ? 1 : "any" };
    return (
      <NumberInput {...named} {...range} placeholder={String(byDefault ?? "not set")} number={value} commit={commit} />
    );
  }
  const parse = (typed: string): unknown => (type === "string" ? typed : typed.split(/[\s,]+/).filter(Boolean));
  // It commits on Enter or on leaving: half a path must not be imported.
  return (
    <Typed
      {...named}
      type="text"
      spellcheck={false}
      text={[value].flat().join(", ")}
      placeholder={Array.isArray(value) ? "none" : placeholder}
      onChange={({ currentTarget }) =>
        commit(currentTarget.value.trim() ? parse(currentTarget.value.trim()) : undefined)
      }
    />
  );
}

interface ChoiceProps {
  id: string;
  value: string | undefined;
  /** The label of choosing nothing, where one may. */
  none?: string;
  options: [value: string, label: string][];
  commit: (value: string | undefined) => void;
}

export function Choice({ value = "", none, options, commit, ...rest }: ChoiceProps): VNode {
  return (
    <select {...rest} value={value} onChange={({ currentTarget }) => commit(currentTarget.value || undefined)}>
      {none && <option value="">{none}</option>}
      {options.map(([each, label]) => (
        <option value={each}>{label}</option>
      ))}
    </select>
  );
}

type InputProps = InputHTMLAttributes<HTMLInputElement>;

export function NumberInput({
  number,
  commit,
  ...rest
}: { number: unknown; commit: (value?: number) => void } & InputProps): VNode {
  return (
    <Typed
      {...(rest as object)}
      type="number"
      text={typeof number === "number" ? String(number) : ""}
      onInput={({ currentTarget: box }) =>
        box.validity.badInput || commit(box.value === "" ? undefined : box.valueAsNumber)
      }
    />
  );
}

/** What is being typed is in no policy yet, so only a new `text` replaces it. "0.0" stays, on its way to "0.05". */
function Typed({ text, ...rest }: { text: string } & InputProps): VNode {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (String(box.current!.valueAsNumber) !== text || rest.type === "text") box.current!.value = text;
  }, [text]);
  return <input ref={box} {...rest} />;
}

interface SwitchProps {
  id: string;
  title?: string;
  on: boolean;
  turn: (on: boolean) => void;
  children: ComponentChildren;
}

/** A checkbox for something that is no single setting, such as whether a key is there at all. */
export function Switch({ id, title, on, turn, children }: SwitchProps): VNode {
  return (
    <div class="field" title={title}>
      <label for={id}>{children}</label>
      <input id={id} type="checkbox" checked={on} onChange={() => turn(!on)} />
    </div>
  );
}

export function controlId(path: string[]): string {
  return `set-${path.map(encodeURIComponent).join("/")}`;
}
