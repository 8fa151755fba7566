// The plan, at the top of the budget view.
import { sumOf } from "../../shared/src/collections";
import { formatDollars, formatNumber, formatPercent, listOf, quantity } from "../../shared/src/format";
import { describeHolding, describeSaves, largestFirst, type AppliedStep, type Step } from "../../shared/src/plan";
import {
  describeGains,
  describeLoss,
  PREVIEW_STEP,
  type CurvePage,
  type MadePlan,
  type ProjectPlan,
} from "../../shared/src/planMessages";
import { lines, textRow, type Row } from "./row";

export const SHOW_CURVE = "contextBudget.showCurve";
export const READ_SESSIONS = "contextBudget.showUsage";

const MOST_STEPS = 7;

/** `folder` names the project, where there are several. */
export function planRow(project: ProjectPlan, folder?: string): Row {
  const [id, name] = [`plan/${project.root}`, folder ? `Plan for ${folder}` : "Plan"];
  if (!project.plan) return textRow(`${id}/problem`, `${name}: ${project.problem}`, "warning");
  const { steps, saves, sessions, applied, habits, notes, priced_dollars: bill } = project.plan;
  const largest = steps.toSorted(largestFirst).map((step) => stepRow(project, step));
  const smaller = largest.length > MOST_STEPS + 1 ? largest.splice(MOST_STEPS) : [];
  const habitRows = habits.map(({ title, saves }, index) =>
    textRow(`${id}/habit${index}`, `${formatPercent(saves.dollars, bill)}  ${title}`, "person"),
  );
  const folded = (key: string, label: string, icon: string, rows: Row[]): Row[] =>
    rows.length > 0 ? [{ id: `${id}/${key}`, label, icon, children: () => rows }] : [];
  const rows = [
    ...largest,
    ...folded("smaller", quantity(smaller.length, "smaller step"), "ellipsis", smaller),
    ...basisRows(project),
    ...applied.map((step, index) => appliedRow(project, step, index)),
    ...folded("habits", "Habits, on top of that", "person", habitRows),
    ...notes.map((note, index) => textRow(`${id}/note${index}`, note)),
  ];
  return {
    id,
    label: saves ? `${name}: ${formatPercent(saves.dollars, bill)} off your bill` : name,
    description: saves
      ? `about ${formatDollars(saves.dollars)}`
      : steps.length > 0
        ? "tokens off every call"
        : undefined,
    tooltip: saves
      ? `These steps would take ${describeSaves(saves, bill)} off your bill. Estimated by replaying ` +
        `${quantity(sessions, "session")}, ${formatDollars(bill)} at API list prices. On a subscription, go by the share.`
      : undefined,
    icon: "checklist",
    isExpanded: true,
    children: () => rows,
  };
}

/** Why there are no prices, or no steps. */
function basisRows({ root, plan, hasReadSessions }: MadePlan): Row[] {
  const id = `plan/${root}/basis`;
  if (!hasReadSessions) {
    const tooltip = "Reads this project's sessions in your home folder, to price these steps and to find more.";
    return [
      { id, label: "Price it on your sessions…", tooltip, icon: "credit-card", runs: { command: READ_SESSIONS } },
    ];
  }
  if (plan.sessions === 0) return [textRow(id, "No session found, so nothing is priced.")];
  return plan.steps.length === 0 ? [textRow(id, "No step would lower the bill.")] : [];
}

function stepRow({ root, plan, helped }: MadePlan, step: Step): Row {
  const { id, title, safe, saves, tokens, items, curve } = step;
  const { sessions, steps, priced_dollars: bill } = plan;
  const [rowId, runtimes] = [`plan/${root}/step/${id}`, listOf(helped[id]!)];
  const facts = [...describeGains(step, bill), ...(items.length > 1 ? [`Hides ${listOf(items)}.`] : [])];
  const earlier = sumOf(steps.slice(0, steps.indexOf(step)), (each) => each.saves?.dollars ?? 0);
  const page: CurvePage = { step, sessions, bill, without: bill - earlier };
  const chart = { id: `${rowId}/curve`, label: "Chart the cost at each size", icon: "graph-line" };
  return {
    id: rowId,
    label: `${saves ? formatPercent(saves.dollars, bill) : `−${formatNumber(tokens)}`}  ${briefOf(step, runtimes)}`,
    description: runtimes,
    tooltip: lines(title, `For ${runtimes}.`, ...facts, describeLoss(step)),
    icon: safe ? "shield" : "wand",
    step: { root, id, isApplied: false },
    runs: { command: PREVIEW_STEP, arguments: [{ root, id }] },
    children: () => [
      ...facts.map((fact, index) => textRow(`${rowId}/fact${index}`, fact, "arrow-down")),
      textRow(`${rowId}/loss`, describeLoss(step), step.loses ? "law" : "check"),
      ...(curve ? [{ ...chart, runs: { command: SHOW_CURVE, arguments: [page] } }] : []),
    ],
  };
}

/** A title that starts with what sets it apart from the others: its file, or its act without the runtime's name. */
function briefOf({ id, title }: Step | AppliedStep, runtime: string): string {
  if (id.startsWith("text/")) return `${id.split("/").at(-2)!}: ${title}`;
  const brief = title.replace(`Have ${runtime} `, "").replace(title.endsWith("'s own") ? "" : `${runtime}'s `, "");
  return brief.charAt(0).toUpperCase() + brief.slice(1);
}

function appliedRow({ root, helped, hasReadSessions }: MadePlan, step: AppliedStep, index: number): Row {
  const { id, title, holds } = step;
  const verdict = hasReadSessions ? describeHolding(step) : "price the plan to see whether it held";
  return {
    id: `plan/${root}/applied/${index}/${id}`,
    label: `${holds === null ? "Applied" : holds ? "Held" : "Did not hold"}: ${briefOf(step, listOf(helped[id]!))}`,
    description: verdict,
    tooltip: lines(title, `Applied: ${verdict}.`),
    icon: holds === null ? "check" : holds ? "pass-filled" : "warning",
    step: { root, id, isApplied: true },
  };
}
