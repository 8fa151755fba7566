import { formatNumber, quantity } from "../../../shared/src/format";
import { InputError } from "../errors";
import { isHeldBack, type Change } from "../fixes/change";
import { findingsToFix, fixAll, type Outcome } from "../fixes/fixAll";
import { unifiedDiff, versionsOf, type FileVersions } from "../fixes/unifiedDiff";
import { objectionTo } from "../saving/checks";
import { saveChange } from "../saving/saveChange";
import { settingsFor } from "../workspace/settings";
import type { Workspace } from "../workspace/workspace";
import type { FixFlags } from "./fixCommand";
import { locationOf } from "./formats/location";
import { openProject, shownPath, type Project } from "./project";
import { colors, colorsFor, printable } from "./terminal";

/** Gives the exit status. With `--diff` it is the one that the fixes would give, and stdout has the diff alone. */
export async function fix(paths: readonly string[], flags: FixFlags): Promise<number> {
  const project = openProject(paths, flags);
  const { workspace, files, targets } = project;
  const messages = flags.diff ? process.stderr : process.stdout;
  const paint = colorsFor(messages);
  const previewed = new Map<string, FileVersions>();
  const apply = (change: Change): void => {
    const objection = objectionTo(workspace, change, targets);
    if (objection) throw new InputError(objection);
    if (flags.diff) layOver(workspace, change, previewed);
    else saveChange(workspace, change);
  };

  const outcomes: Outcome[] = [];
  for await (const outcome of fixAll(workspace, files, { createToolHelp: flags.createToolHelp === true, apply })) {
    outcomes.push(outcome);
    messages.write(describeOutcome(outcome, flags, paint));
  }
  const diff = unifiedDiff([...previewed.values()], shownPath);
  process.stdout.write(process.stdout.isTTY ? painted(diff) : diff);

  const errors = await errorsLeft(project);
  messages.write(`${outcomes.length > 0 ? "\n" : ""}${summaryOf(workspace, outcomes, errors, flags)}\n`);
  return errors > 0 ? 1 : 0;
}

/** Lets later fixes see a change that is not written. */
function layOver(workspace: Workspace, change: Change, previewed: Map<string, FileVersions>): void {
  for (const versions of versionsOf(workspace, change)) {
    // A patch cannot be applied through a symbolic link.
    const path = workspace.realPath(versions.path);
    previewed.set(path, { ...(previewed.get(path) ?? versions), path, after: versions.after });
    workspace.setBuffer(versions.path, versions.after);
  }
}

async function errorsLeft({ workspace, files }: Project): Promise<number> {
  const findings = await workspace.settle(() => files.flatMap((path) => findingsToFix(workspace, path)));
  const errors = findings.filter(({ severity }) => severity === "error");
  return new Set(errors.map(({ source, span, message }) => `${source.path}:${span.start}:${message}`)).size;
}

function describeOutcome({ finding, purpose, result }: Outcome, { diff }: FixFlags, paint: typeof colors): string {
  const { path, line } = locationOf(finding);
  const [verdict, lines] = isHeldBack(result)
    ? [paint.yellow("held back"), [`${purpose}: ${result.heldBack}`]]
    : [paint.green(diff ? "would fix" : "fixed"), describeChange(result)];
  const heading = `${paint.bold(`${printable(path)}:${line}`)}: ${verdict} ${paint.dim(finding.rule)}`;
  return [heading, ...lines.map((text) => `  ${printable(text)}`), ""].join("\n");
}

function describeChange({ title, savedTokens, writes, notes }: Change): string[] {
  return [
    `${title}${savedTokens > 0 ? ` (saves ${quantity(savedTokens, "token")})` : ""}.`,
    ...writes.map(({ path }) => `+ ${shownPath(path)}`),
    ...notes.map((note) => `Note: ${note}`),
  ];
}

function summaryOf(workspace: Workspace, outcomes: readonly Outcome[], errors: number, { diff }: FixFlags): string {
  const changes = outcomes.flatMap(({ result }) => (isHeldBack(result) ? [] : result));
  const saved = changes.reduce((sum, { savedTokens }) => sum + savedTokens, 0);
  const tokenizers = new Set(outcomes.map(({ finding }) => settingsFor(workspace, finding.checkedPath).tokenizer.name));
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

/** For reading. A pipe gets the exact bytes, which a terminal would obey. */
function painted(diff: string): string {
  const lines = diff.split(/\r?\n/).map((line) => line.split("\t").map(printable).join("\t"));
  return lines.map((line) => LINE_COLORS[line.charAt(0)]?.(line) ?? line).join("\n");
}
