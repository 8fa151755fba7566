import type { Difference } from "../../../shared/src/verify";
import { blockAt, outlineOf, ownEnd } from "../documents/markdown/sections";
import { statementsOf, type Statement } from "../documents/markdown/statements";
import { nameOf } from "../files/paths";
import type { Change, HeldBack } from "../fixes/change";
import { insertion, type SourceText, type TextEdit } from "../text/sourceText";

/** Puts a statement back beside what is left of its neighbours. `all` are the differences that it is one of. */
export function putBack(
  before: SourceText,
  source: SourceText | undefined,
  { start, text, now, path }: Difference,
  all: readonly Difference[],
): Change | HeldBack {
  const name = nameOf(path);
  if (!source) return { heldBack: `${name} is gone. Restore it with git.` };
  const [earlier, present] = [statementsOf(before), statementsOf(source)];
  const old = earlier.find((each) => each.start === start && each.text === text);
  if (!old) return { heldBack: "It is part of a description. Copy it from the old text." };
  if (present.some(({ key }) => key === old.key))
    return { heldBack: `${name} still has it, where it does not load or means something else. Move it by hand.` };

  // New words that stand for this statement alone give way to it. Others may carry more, and stay.
  const heir = present.find((each) => each.text === now && each.kind === old.kind && isWhole(source, each));
  const isOwn = all.every((each) => each.now !== now || (each.path === path && each.start === start));
  const replaces = heir && isOwn && !earlier.some(({ key }) => key === heir.key);
  const edit = replaces ? { ...heir, text: typed(before, old) } : insertionOf(before, source, old);
  const edits = [{ start: edit.start, end: edit.end, text: edit.text }];
  return { source, edits, writes: [], title: "Put the old text back", notes: [] };
}

function insertionOf(before: SourceText, source: SourceText, old: Statement): TextEdit {
  const placeOf = (each: Statement): string => `${each.kind}\0${each.heading?.key}\0${each.key}`;
  const present = new Map(statementsOf(source).map((each) => [placeOf(each), each]));
  const left = statementsOf(before).flatMap((then) => {
    const now = present.get(placeOf(then));
    return now ? { then, now } : [];
  });
  const previous = left.findLast(({ then }) => then.start < old.start);
  const next = left.find(({ then }) => then.start > old.start);
  const shares = (part: "unit" | "group", other = previous): boolean => other?.then[part].start === old[part].start;
  const words = typed(before, old);
  if (shares("unit")) return insertion(previous!.now.end, ` ${words}`);
  if (next && shares("unit", next)) return insertion(next.now.start, `${words} `);

  const first = statementsOf(before).find(({ unit }) => unit.start === old.unit.start)!;
  const line = before.text.slice(before.lineAround(first.start).start, first.start) + words;
  const sibling = left.find(({ then }) => then.start > old.start && then.group.start === old.group.start);
  if (sibling) return insertion(source.lineAround(sibling.now.unit.start).start, `${line}\n`);
  const isInGroup = previous && previous.then.start >= old.group.start;
  if (isInGroup) return insertion(source.lineAround(previous.now.unit.end).end, `\n${line}`);

  const hasSection = previous?.then.heading === old.heading;
  const heading = hasSection || !old.heading || old.heading === old ? "" : `${before.slice(old.heading)}\n\n`;
  const block = heading + framed(before, old, line);
  const outline = outlineOf(source);
  if (!previous) return insertion(outline.blocks[0]?.start ?? source.text.length, `${block}\n\n`);
  const at = blockAt(outline, previous.now.start);
  return insertion(outline.blocks[hasSection ? at : ownEnd(outline.owners[at]!) - 1]!.end, `\n\n${block}`);
}

/** With its fence or its table's head. */
function framed(before: SourceText, { kind, group, start, leadIn, isListed }: Statement, line: string): string {
  const lines = before.slice(group).split("\n");
  if (kind === "table")
    return [start === group.start ? line : lines[0], lines[1], ...(start === group.start ? [] : [line])].join("\n");
  if (kind === "code")
    return /^[`~]{3}/.test(lines[0]!) ? `${lines[0]!}\n${line}\n${/^[`~]+/.exec(lines[0]!)![0]}` : line;
  return isListed && leadIn?.isListed ? line.trimStart() : line;
}

/** Emphasis may span several sentences, and half of it must not be copied or replaced. */
function isWhole(source: SourceText, statement: Statement): boolean {
  return source.slice(statement).split("**").length % 2 === 1;
}

function typed(source: SourceText, statement: Statement): string {
  return isWhole(source, statement) ? source.slice(statement) : statement.text;
}
