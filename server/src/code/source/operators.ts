import { joinPath } from "./files";
import { concatenate, given, MAX_ITEMS, repeat, shortestOf, TOO_LARGE, type Value } from "./values";

/**
 * The result of a binary operator of either language, where it is known. `|` is taken for a union of types, and `?:`
 * has the two results of a conditional. `whole` names the expression.
 */
export function operate(operator: string, left: Value, right: Value, whole: Value): Value | undefined {
  if (operator === "|") return { kind: "union", left, right };
  if (operator === "??" && (left.kind === "constant" || left.kind === "text")) return given(left) ?? right;
  if (operator === "||" && (left.kind === "constant" || (left.kind === "text" && left.text))) {
    return left.kind === "text" || left.value ? left : right;
  }
  if (operator === "?:") return shortestOf([left, right], whole);
  if (operator === "??" || operator === "||") return shortestOf([right], left);
  if (left.kind === "text") {
    if (operator === "*") return repeat(left, right);
    if (operator === "/") return joinPath([left, right]);
    if (operator === "%")
      return { ...left, text: left.text.replace(/%(\(\w+\))?[sdr]/g, ""), isRewritten: true, missing: whole };
  }
  if (operator === "+" && (left.kind === "text" || right.kind === "text")) return concatenate([left, right]);
  if (operator === "+" && (left.kind === "list" || right.kind === "list")) {
    const items = [left, right].flatMap((side) => (side.kind === "list" ? side.items : []));
    const rest = [left, right].map((side) => (side.kind === "list" ? side.rest : side)).find(Boolean);
    return items.length > MAX_ITEMS ? TOO_LARGE : { kind: "list", items, rest };
  }
  if (left.kind !== "constant" || right.kind !== "constant") return undefined;
  const [a, b] = [Number(left.value), Number(right.value)];
  const value = { "+": a + b, "-": a - b, "*": a * b, "/": a / b, "//": Math.floor(a / b), "**": a ** b }[operator];
  return Number.isFinite(value) ? { kind: "constant", value } : undefined;
}
