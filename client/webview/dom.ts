export type Child = Node | string | false | null | undefined | Child[];
type Attribute = string | number | boolean | undefined | (() => void);

/** An element. Strings become text nodes, so a recording's text can never become markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, Attribute> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...flatten(children));
  return element;
}

/** Redraws `container`. Elements with an id keep the focus, their scroll position and whether they are open. */
export function fill(container: HTMLElement, ...children: Child[]): void {
  const focused = container.contains(document.activeElement) && document.hasFocus() && document.activeElement?.id;
  const kept = [...container.querySelectorAll(".scrolls[id], details[id]")].map((element) => ({
    id: element.id,
    scrollTop: element.scrollTop,
    open: element.hasAttribute("open"),
  }));
  container.replaceChildren(...flatten(children));
  for (const { id, scrollTop, open } of kept) {
    const element = document.getElementById(id);
    if (element instanceof HTMLDetailsElement) element.open = open;
    else if (element) element.scrollTop = scrollTop;
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Gives a test of whether its arguments differ from last time, for a part that a needless redraw would disturb. */
export function changeDetector(): (...values: unknown[]) => boolean {
  let last: string | undefined;
  return (...values) => {
    const before = last;
    last = JSON.stringify(values);
    return last !== before;
  };
}

export function button(
  id: string,
  label: string,
  onclick: () => void,
  attributes: Record<string, Attribute> = {},
): HTMLButtonElement {
  return h("button", { id, type: "button", onclick, ...attributes }, label);
}

function flatten(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child ? [child] : []));
}
