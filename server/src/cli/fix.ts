import { formatNumber, quantity } from "../../../shared/src/format";
import { errorsLeft, fixFiles, isHeldBack, titleOf, tokenizerOf, unifiedDiff } from "../api/fixes";
import type { Change, FileVersions, Outcome } from "../api/fixes";
import type { ProjectFlags } from "./projectFlags";
import { locationOf } from "./formats/location";
import { openProject, shownPath, type Project } from "./project";
import { colors, print, printable, printAside } from "./terminal";

export interface FixFlags extends ProjectFlags {
  diff?: boolean;
  unsafeFixes?: boolean;
  instructions?: boolean;
  createToolHelp?: boolean;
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
  const diff = unifiedDiff([...previewed.values()], shownPath);
  print(process.stdout.isTTY ? painted(diff) : diff, "diff");

  const errors = await errorsLeft(project);
  tell(`${outcomes.length > 0 ? "\n" : ""}${summaryOf(project, outcomes, errors, flags)}\n`);
  return errors > 0 ? 1 : 0;
}

function describeOutcome({ path, finding, purpose, change }: Outcome, { diff }: FixFlags): string {
  const place = finding ? locationOf(finding) : { path: shownPath(path), line: 1 };
  const [verdict, lines] = isHeldBack(change)
    ? [colors.yellow("held back"), [`${purpose}: ${change.heldBack}`]]
    : [colors.green(diff ? "would fix" : "fixed"), describeChange(change)];
  const heading = `${colors.bold(`${printable(place.path)}:${place.line}`)}: ${verdict} ${colors.dim(finding?.rule ?? "")}`;
  return [heading.trimEnd(), ...lines.map((text) => `  ${printable(text)}`), ""].join("\n");
}

function describeChange(change: Change): string[] {
  const paths = change.writes.map(({ path }) => path).concat(change.moveTo ?? []);
  return [
    `${titleOf(change)}.`,
    ...paths.map((path) => `+ ${shownPath(path)}`),
    ...change.notes.map((note) => `Note: ${note}`),
  ];
}

function summaryOf({ workspace }: Project, outcomes: readonly Outcome[], errors: number, { diff }: FixFlags): string {
  const changes = outcomes.flatMap(({ change }) => (isHeldBack(change) ? [] : change));
  const saved = changes.reduce((sum, { savedTokens }) => sum + savedTokens, 0);
  const tokenizers = new Set(changes.map((change) => tokenizerOf(workspace, change)));
  const saving = saved > 0 ? `, saving ${quantity(saved, "token")} (${[...tokenizers].join(", ")})` : "";
  const held = outcomes.length - changes.length;
  const sentences = [
    outcomes.length === 0 && "Nothing to fix.",
    changes.length > 0 && `${quantity(changes.length, "fix", "fixes")} ${diff ? "to make" : "made"}${saving}.`,
    held > 0 && `${formatNumber(held)} held back.`,
    errors > 0 && `${quantity(errors, "error")} ${diff ? "would be " : ""}left: see context-budget check.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

const LINE_COLORS: Record<string, (text: string) => string> = { "+": colors.green, "-": colors.red, "@": colors.cyan };

function painted(diff: string): string {
  return diff
    .split(/\r?\n/)
    .map((line) => LINE_COLORS[line.charAt(0)]?.(line) ?? line)
    .join("\n");
}
