// Changes one value of another program's settings file, and leaves the rest as its owner typed it.
import type * as Toml from "@decimalturn/toml-patch";
import { diffArrays, diffLines } from "diff";
import { createScanner, findNodeAtLocation, parseTree, type Node } from "jsonc-parser";
import { sameSettings, settingAt, withSetting } from "../../../shared/src/settingsTree";
import { InputError } from "../errors";
import { parseValues } from "./dataFiles";
import { insertion, type SourceText, type TextEdit } from "./sourceText";

/** Sets a key or, with `undefined`, removes it. A list that gains or loses entries keeps its others in place. */
export function withValue(source: SourceText, path: readonly string[], value: unknown): SourceText {
  const { values, problem } = parseValues(source);
  if (problem) throw new InputError(`it does not parse: ${problem.message}`);
  const edited = source.path.endsWith(".toml") ? inToml(source, path, value) : inJson(source, path, value);
  const after = parseValues(edited);
  if (after.problem || !sameSettings(after.values, withSetting(values, path, value))) {
    throw new InputError(`${path.join(".")} cannot be changed in place there. Change it by hand`);
  }
  return edited;
}

/** The library moves and drops comments, so only its changes to the other lines are taken. */
function inToml(source: SourceText, path: readonly string[], value: unknown): SourceText {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Every check loads this file, and few runs edit TOML.
  const toml = require("@decimalturn/toml-patch") as typeof Toml;
  const patched = toml.patch(source.text, withSetting(toml.parse(source.text), path, value));
  const isCode = (line: string): boolean => /^\s*[^\s#]/.test(line);
  const lines = source.text.split("\n").map((line): string[] => [line]);
  const places = lines.flatMap(([line], index) => (isCode(line!) ? index : []));
  const [top, old] = [[] as string[], places.map((index) => lines[index]![0]!)];
  const comparator = (a: string, b: string): boolean => a.trimEnd() === b.trimEnd();
  const changes = diffArrays(old, patched.split("\n").filter(isCode), { comparator });
  let passed = 0;
  for (const { added, removed, value: run, count } of changes) {
    const above = lines[places[passed - 1]!] ?? top;
    if (added) above.push(...run.flatMap((line) => (passed > 0 && line.startsWith("[") ? ["", line] : line)));
    for (const index of removed ? places.slice(passed, passed + count) : []) {
      const line = lines[index]!.shift()!;
      const comment = /(?<=\s)#[^"']*$/.exec(line)?.[0];
      if (comment && !patched.includes(comment)) lines[index]!.push(comment);
      if (line.startsWith("[") && lines[index - 1]?.at(-1) === "") lines[index - 1]!.pop();
    }
    if (!added) passed += count;
  }
  return source.withEdits(editsBetween(source.text, [top, ...lines].flat().join("\n")));
}

/** The edits, by lines, that turn one text into another. A line that is rewritten keeps its own ending. */
export function editsBetween(before: string, after: string, offset = 0): TextEdit[] {
  const edits: TextEdit[] = [];
  for (const { added, removed, value } of diffLines(before, after)) {
    const end = offset + (added ? 0 : value.length);
    if (added && edits.at(-1)?.end === offset) edits.at(-1)!.text += value;
    else if (added || removed) edits.push({ start: offset, end, text: added ? value : "" });
    offset = end;
  }
  return edits.map(({ start, end, text }) =>
    end > start && text.endsWith("\n") && (end < offset || before.endsWith("\n"))
      ? { start, end: end - 1, text: text.slice(0, -1) }
      : { start, end, text },
  );
}

function inJson(source: SourceText, path: readonly string[], value: unknown): SourceText {
  const root = parseTree(source.text, [], { allowTrailingComma: true });
  if (!root) {
    const braces = insertion(source.text.length, /[^\n]$/.test(source.text) ? "\n{}\n" : "{}\n");
    return inJson(source.withEdits([braces]), path, value);
  }
  const depth = path.findIndex((_, index) => !findNodeAtLocation(root, path.slice(0, index + 1)));
  if (depth >= 0) {
    if (value === undefined) return source;
    const parent = findNodeAtLocation(root, path.slice(0, depth))!;
    const inner = depth + 1 < path.length ? withSetting({}, path.slice(depth + 1), value) : value;
    return source.withEdits(appending(source, parent, `${JSON.stringify(path[depth])}: `, inner));
  }
  const node = findNodeAtLocation(root, [...path])!;
  if (value === undefined) return source.withEdits(removing(source, node.parent!));
  const present = settingAt(parseValues(source).values, path);
  if (!Array.isArray(present) || !Array.isArray(value)) {
    return source.withEdits([{ start: node.offset, end: endOf(node), text: JSON.stringify(value) }]);
  }
  const differs = present.findIndex((entry, index) => !sameSettings(entry, value[index]));
  if (differs >= 0) return inJson(source.withEdits(removing(source, node.children![differs]!)), path, value);
  if (value.length === present.length) return source;
  return inJson(source.withEdits(appending(source, node, "", value[present.length])), path, value);
}

/** After the last member and any comment on its line, laid out as the members are. `removing` undoes it exactly. */
function appending({ text }: SourceText, parent: Node, key: string, value: unknown): TextEdit[] {
  const last = parent.children!.at(-1);
  const indentAt = (offset: number): string => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const laidOut = (indent: string): string =>
    `\n${key}${JSON.stringify(value, null, step)}`.replaceAll("\n", `\n${indent}`);
  if (!last) {
    const [inside, indent] = [text.slice(parent.offset + 1, endOf(parent) - 1), indentAt(parent.offset)];
    return [insertion(parent.offset + 1, laidOut(indent + step) + (inside.includes("\n") ? "" : `\n${indent}`))];
  }
  const comma = commaAfter(text, last);
  const isInline = !text.slice(parent.offset, last.offset).includes("\n");
  const end = comma === undefined ? endOf(last) : comma + 1;
  const at = isInline ? end : end + /^(?:[ \t]*\/\*.*?\*\/)*(?:[ \t]*\/\/.*)?/.exec(text.slice(end))![0].length;
  const member = isInline ? ` ${key}${JSON.stringify(value)}` : laidOut(indentAt(last.offset));
  return comma === undefined ? [insertion(end, ","), insertion(at, member)] : [insertion(at, `${member},`)];
}

function removing({ text }: SourceText, member: Node): TextEdit[] {
  const { parent } = member;
  const before = parent!.children![parent!.children!.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (before && commaAfter(text, before));
  const above = text.slice(0, member.offset).trimEnd();
  const rest = text.slice(endOf(member), endOf(parent!) - 1);
  const isEmptied = above.length === parent!.offset + 1 && !rest.trim();
  // What follows on the member's line must not end up inside a comment above it.
  const mayJoin = !/\/\/.*$/.test(above) || /^,?[ \t]*\n/.test(text.slice(endOf(member)));
  return [
    { start: mayJoin ? above.length : member.offset, end: endOf(member) + (isEmptied ? rest.length : 0), text: "" },
    ...(comma === undefined ? [] : [{ start: comma, end: comma + 1, text: "" }]),
  ];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

const endOf = ({ offset, length }: Node): number => offset + length;
