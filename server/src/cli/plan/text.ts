import { sumOf, groupBy } from "../../../../shared/src/collections";
import { formatDollars, formatPercent, listOf, quantity, shellWord } from "../../../../shared/src/format";
import {
  describeHolding,
  describeSaves,
  largestFirst,
  sumOfSaves,
  type AppliedStep,
  type Plan,
  type Step,
} from "../../../../shared/src/plan";
import type { Change } from "../../api/fixes";
import { shownPath } from "../project";
import { paragraphs, titled, wrapped } from "../simulation/layout";
import { colors, printable } from "../terminal";

const MOST_STEPS = { safe: 4, other: 4 };
const FIGURE_COLUMNS = 16;
const COLUMNS = 100;

/** One screen: what the steps save, the largest of them, and what to run next. `command` is how it was asked for. */
export function planText(plan: Plan, { all, command }: { all?: boolean; command: string }): string {
  const { steps, habits, applied, notes, priced_dollars: bill } = plan;
  const [safe, other] = [steps.filter((step) => step.safe), steps.filter((step) => !step.safe)];
  const group = (title: string, some: Step[], most: number): string[] => {
    const largest = some.toSorted(largestFirst);
    const rest = all || largest.length <= most + 1 ? [] : largest.splice(most);
    const more = {
      saves: sumOfSaves(rest.map(({ saves }) => saves)),
      tokens: sumOf(rest, ({ tokens }) => tokens),
    };
    const rows = largest.flatMap((step) => stepRows(step, bill));
    if (rest.length > 0)
      rows.push(row(figureOf(more, bill), `${quantity(rest.length, "smaller step")}: --all lists them`));
    return titled(title, rows);
  };
  const blocks = [
    headline(plan),
    group("Safe: the model still gets all that it used", safe, MOST_STEPS.safe),
    group("Yours to choose", other, MOST_STEPS.other),
    titled(
      "Habits, on top of that",
      habits.map((each) => row(figureOf({ ...each, tokens: 0 }, bill), each.title)),
    ),
    titled("Applied", appliedRows(applied, all)),
    [...notes.map((note) => colors.yellow(printable(note))), ...nextLines(steps, command)],
  ];
  return paragraphs(blocks);
}

/** The safe steps need no name. Without any, it is the largest of the others. */
function nextLines(steps: readonly Step[], command: string): string[] {
  const [largest] = steps.toSorted(largestFirst);
  if (!largest) return [];
  const [id, meaning] = steps.some(({ safe }) => safe)
    ? ["", "That makes the safe steps; name others by id. "]
    : [` ${shellWord(largest.id)}`, ""];
  return [
    `Next: ${colors.bold(printable(`${command} --apply${id}`))}`,
    colors.dim(`${meaning}Add --diff to see it first. --undo takes it back.`),
  ];
}

function headline({ steps, saves, sessions, priced_dollars: bill }: Plan): string[] {
  const replayed = `${quantity(sessions, "session")}, ${formatDollars(bill)} at API list prices`;
  if (saves) {
    return [
      colors.bold(
        `These steps would take ${describeSaves(saves, bill)} off your bill, about ${formatDollars(saves.dollars)}.`,
      ),
      colors.dim(`Estimated by replaying ${replayed}. On a subscription, go by the share.`),
    ];
  }
  const basis =
    sessions === 0
      ? "No session of this project was found, so nothing is priced. If they are elsewhere: plan FOLDER"
      : bill > 0
        ? `Replayed: ${replayed}.`
        : "The sessions have no price.";
  return [
    colors.bold(steps.length > 0 ? "These steps would take tokens off every call." : "No step would lower the bill."),
    colors.dim(basis),
  ];
}

function stepRows(step: Step, bill: number): string[] {
  const { id, title, loses, items, saves, tokens } = step;
  const range = saves && describeSaves(saves, bill).replace(/^\S+ ?|[()]/g, "");
  const details = [
    items.some((name) => !title.includes(` ${name},`)) && `${listOf(items, 5)}.`,
    range && `From ${range}.`,
    saves && tokens > 0 && `${quantity(tokens, "token")} off every call.`,
    loses,
  ].filter(Boolean);
  const lines = wrapped(details.length > 0 ? `${id}: ${details.join(" ")}` : id, COLUMNS - FIGURE_COLUMNS - 2);
  const painted = lines.map((line) => colors.dim(row("", line).replace(printable(id), colors.cyan)));
  return [row(figureOf(step, bill), title), ...painted];
}

function appliedRows(applied: readonly AppliedStep[], all = false): string[] {
  return Array.from(groupBy(applied, describeHolding), ([verdict, steps]) => {
    const ids = steps.map(({ id }) => id);
    return `  ${printable(listOf(ids, all ? Infinity : 2))}: ${verdict}`;
  });
}

function figureOf({ saves, tokens }: Pick<Step, "saves" | "tokens">, bill: number): string {
  return saves
    ? `${formatPercent(saves.dollars, bill)} ${formatDollars(saves.dollars).padStart(8)}`
    : quantity(tokens, "token");
}

function row(figure: string, text: string): string {
  return `${figure.padStart(FIGURE_COLUMNS)}  ${printable(text)}`;
}

export function appliedText(title: string, changes: readonly Change[]): string {
  const files = changes.flatMap(({ source, writes }) => [source, ...writes].map(({ path }) => shownPath(path)));
  const lines = [`${title} (${listOf([...new Set(files)], 3)})`, ...changes.flatMap(({ notes }) => notes)];
  return outcomeText("applied", lines);
}

export function undoneText(title: string, left: readonly string[]): string {
  return outcomeText("undone", [title, ...left]);
}

function outcomeText(outcome: string, lines: readonly string[]): string {
  const indent = " ".repeat(outcome.length + 2);
  return `${colors.green(outcome)}  ${lines.map(printable).join(`\n${indent}`)}\n`;
}
