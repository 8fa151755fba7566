import { sameSettings, settingAt, type Settings } from "../../../shared/src/settingsTree";
import type { SettingField } from "../../../shared/src/simulatorMessages";
import { h, type Child } from "../dom";

/** A piece of the form that follows the policy without being rebuilt, so that typing in it is never disturbed. */
export interface Control {
  element: HTMLElement;
  show(policy: Settings): void;
}

/** The control for `field` at `path`, which is the field's own path with any `*` filled in. */
export function fieldControl(field: SettingField, path: string[], commit: Commit): Control {
  const key = path.at(-1)!;
  const id = controlId(path);
  const inputs = [inputFor(field, commit), ...(field.stops ? [slider(key, field.stops, commit)] : [])];
  Object.assign(inputs[0]!.element, { id, ariaDescription: field.description });
  let shown: { value: unknown } | undefined;
  return {
    element: h(
      "div",
      { class: "field", title: field.description },
      h("label", { for: id }, h("code", {}, key)),
      inputs.map(({ element }) => element),
    ),
    show(policy) {
      const value = settingAt(policy, path);
      // Half a text that is being typed is in no policy yet, and only a new value may replace it.
      const isNew = !shown || !sameSettings(shown.value, value);
      for (const input of inputs) if (isNew || input.element !== document.activeElement) input.show(value);
      shown = { value };
    },
  };
}

/** A checkbox for something that is no single setting, such as whether a key is there at all. */
export function switchControl(
  id: string,
  label: Child,
  isOn: (policy: Settings) => boolean,
  turn: (on: boolean) => void,
): Control {
  const box: HTMLInputElement = h("input", { id, type: "checkbox", onchange: () => turn(box.checked) });
  return {
    element: h("div", { class: "field" }, h("label", { for: id }, label), box),
    show: (policy) => void (box.checked = isOn(policy)),
  };
}

export function controlId(path: string[]): string {
  return `set-${path.map(encodeURIComponent).join("/")}`;
}

interface Input {
  element: HTMLElement;
  show(value: unknown): void;
}

type Commit = (value: unknown) => void;

function inputFor(field: SettingField, commit: Commit): Input {
  if (field.choices) return choice(field.choices, commit);
  if (field.type === "boolean") return flag(field.byDefault === true, commit);
  if (field.type === "integer" || field.type === "number") return number(field, commit);
  if (field.type === "string") return text(field.placeholder ?? "", (typed) => typed, commit);
  return text(field.placeholder ?? "", (typed) => typed.split(/[\s,]+/).filter(Boolean), commit);
}

function choice(choices: string[], commit: Commit): Input {
  const element: HTMLSelectElement = h(
    "select",
    { onchange: () => commit(element.value || undefined) },
    h("option", { value: "" }, "not set"),
    choices.map((name) => h("option", {}, name)),
  );
  return { element, show: (value) => void (element.value = typeof value === "string" ? value.toLowerCase() : "") };
}

function flag(byDefault: boolean, commit: Commit): Input {
  const element: HTMLInputElement = h("input", {
    type: "checkbox",
    onchange: () => commit(element.checked === byDefault ? undefined : element.checked),
  });
  return { element, show: (value) => void (element.checked = (value ?? byDefault) === true) };
}

function number({ type, minimum, maximum, byDefault }: SettingField, commit: Commit): Input {
  const element: HTMLInputElement = h("input", {
    type: "number",
    min: minimum,
    max: maximum,
    step: type === "integer" ? 1 : "any",
    placeholder: String(byDefault ?? "not set"),
    oninput: () => {
      if (!element.validity.badInput) commit(element.value === "" ? undefined : element.valueAsNumber);
    },
  });
  return {
    element,
    show(value) {
      // "0.0" on its way to "0.05" stays as it is typed.
      if (element.valueAsNumber !== value) element.value = typeof value === "number" ? String(value) : "";
    },
  };
}

/** Commits on Enter or on leaving: half a path must not be imported. */
function text(placeholder: string, parse: (typed: string) => unknown, commit: Commit): Input {
  const element: HTMLInputElement = h("input", {
    type: "text",
    spellcheck: "false",
    placeholder,
    onchange: () => commit(element.value.trim() === "" ? undefined : parse(element.value.trim())),
  });
  return {
    element,
    show(value) {
      element.value = [value].flat().join(", ");
      element.placeholder = Array.isArray(value) ? "none" : placeholder;
    },
  };
}

function slider(key: string, stops: number[], commit: Commit): Input {
  const describe = (): void => {
    const stop = stops[element.valueAsNumber];
    element.ariaValueText = String(stop ?? "no limit");
    element.classList.toggle("off", stop === undefined);
  };
  const element: HTMLInputElement = h("input", {
    type: "range",
    max: stops.length,
    "aria-label": `${key}, in steps`,
    oninput: () => {
      describe();
      commit(stops[element.valueAsNumber]);
    },
  });
  return {
    element,
    show(value) {
      const stop = typeof value === "number" ? stops.findLastIndex((each) => each <= value) : stops.length;
      element.valueAsNumber = Math.max(0, stop);
      describe();
    },
  };
}
