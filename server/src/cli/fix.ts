import { sumOf } from "../../../shared/src/collections";
import { formatNumber, quantity } from "../../../shared/src/format";
import {
  errorsLeft,
  fixFiles,
  isHeldBack,
  titleOf,
  type Change,
  type FileVersions,
  type FixAllOptions,
  type Outcome,
  type Saving,
} from "../api/fixes";
import type { ProjectFlags } from "../api/project";
import { printDiff } from "./diff";
import { locationOf } from "./formats/location";
import { openProject, shownPath } from "./project";
import { colors, print, printable, printAside } from "./terminal";

export interface FixFlags extends ProjectFlags, FixAllOptions {
  diff?: boolean;
}

/** Gives the exit status. With `--diff` it is the one that the fixes would give, and stdout has the diff alone. */
export async function fix(paths: readonly string[], flags: FixFlags): Promise<number> {
  const project = openProject(paths, flags);
  const tell = flags.diff ? printAside : print;
  const previewed = new Map<string, FileVersions>();
  const outcomes: Outcome[] = [];
  for await (const outcome of fixFiles(project, flags, flags.diff ? previewed : undefined)) {
    outcomes.push(outcome);
    tell(describeOutcome(outcome, flags));
  }
  printDiff([...previewed.values()]);

  const errors = await errorsLeft(project);
  tell(`${outcomes.length > 0 ? "\n" : ""}${summaryOf(outcomes, errors, flags)}\n`);
  return errors > 0 ? 1 : 0;
}

function describeOutcome(outcome: Outcome, { diff }: FixFlags): string {
  const { finding, purpose, change, saving } = outcome;
  const place = placeOf(outcome);
  const [verdict, lines] = isHeldBack(change)
    ? [colors.yellow("held back"), [`${purpose}: ${change.heldBack}`]]
    : [colors.green(diff ? "would fix" : "fixed"), describeChange(change, saving)];
  const heading = `${colors.bold(`${printable(place.path)}:${place.line}`)}: ${verdict} ${colors.dim(finding?.rule ?? "")}`;
  return [heading.trimEnd(), ...lines.map((text) => `  ${printable(text)}`), ""].join("\n");
}

/** A finding about a whole account is mended in several files, and each change is shown under its own. */
function placeOf({ path, finding, change }: Outcome): { path: string; line: number } {
  if (isHeldBack(change)) return finding ? locationOf(finding) : { path: shownPath(path), line: 1 };
  const { source, edits } = change;
  if (finding?.source.path === source.path) return locationOf(finding);
  return { path: shownPath(source.path), line: source.lineNumberAt(edits[0]?.start ?? 0) };
}

function describeChange(change: Change, saving?: Saving): string[] {
  const paths = change.writes.map(({ path }) => path).concat(change.moveTo ?? []);
  const readers = (saving?.byAccount ?? []).map(({ name, tokens }) => `${name} ${formatNumber(tokens)}`);
  return [
    `${titleOf(change, saving)}.`,
    ...(readers.length > 1 ? [`For each: ${readers.join(", ")}.`] : []),
    ...paths.map((path) => `+ ${shownPath(path)}`),
    ...change.notes.map((note) => `Note: ${note}`),
  ];
}

function summaryOf(outcomes: readonly Outcome[], errors: number, { diff }: FixFlags): string {
  const changes = outcomes.flatMap(({ saving }) => saving ?? []);
  const saved = sumOf(changes, ({ tokens, stillRead }) => tokens - stillRead);
  const saving = saved > 0 ? `, saving ${quantity(saved, "token")}` : "";
  const held = outcomes.length - changes.length;
  const sentences = [
    outcomes.length === 0 && "Nothing to fix.",
    changes.length > 0 && `${quantity(changes.length, "fix", "fixes")} ${diff ? "to make" : "made"}${saving}.`,
    held > 0 && `${formatNumber(held)} held back.`,
    errors > 0 && `${quantity(errors, "error")} ${diff ? "would be " : ""}left: see context-budget check.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
