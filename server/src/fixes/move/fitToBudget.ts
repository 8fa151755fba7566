import { formatNumber } from "../../../../shared/src/format";
import { isMarkdownPath } from "../../documents/markdown/parse";
import type { Size } from "../../text/size";
import { nameOf } from "../../workspace/paths";
import { query, type Workspace } from "../../workspace/workspace";
import { isHeldBack, type Change, type HeldBack } from "../change";
import type { Fix } from "../fix";
import { candidatesIn, keptSections, type Amount } from "./candidates";
import { chooseCuts } from "./chooseCuts";
import { moveChange, obstacleTo, type MoveOptions } from "./moveChange";
import { originAt, type Origin } from "./origin";

const MOST_ATTEMPTS = 12;

export function fitFix(workspace: Workspace, path: string, purpose: string): Fix {
  return { id: `fit ${path}`, kind: "usual", purpose, plan: () => fitAt(workspace, path) };
}

const fitAt = query((workspace, path): Change | HeldBack => {
  const origin = originAt(workspace, path);
  if (origin) return fitToBudget(origin);
  if (isMarkdownPath(path)) return { heldBack: `A fix writes only inside the workspace, and ${path} is outside it.` };
  return { heldBack: `${nameOf(path)} is not Markdown. Shorten it by hand, or set static_context_mode to lazy.` };
});

/** One change that brings a skill or reference within both of its budgets, or nothing. */
export function fitToBudget(origin: Origin, options: MoveOptions = {}): Change | HeldBack {
  const { source, budget } = origin;
  const excessOf = ({ lines, tokens }: Size): Amount => ({
    lines: lines - budget.lines,
    tokens: tokens - budget.tokens,
  });
  const need = excessOf(origin.sizeOf(source));
  if (need.lines <= 0 && need.tokens <= 0) return { heldBack: "It is within its budget." };
  const obstacle = obstacleTo(origin, options);
  if (obstacle) return obstacle;

  // What a cut saves is an estimate until its pointer is written. Where the result falls short, ask for more.
  const candidates = candidatesIn(origin);
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const cuts = chooseCuts(candidates, need);
    if (!cuts) break;
    const change = moveChange(origin, cuts, options);
    if (isHeldBack(change)) return change;
    const left = excessOf(change.sizeLeft);
    if (left.lines <= 0 && left.tokens <= 0) return change;
    for (const unit of ["lines", "tokens"] as const) {
      if (left[unit] > 0) need[unit] = cuts.reduce((sum, { saves }) => sum + saves[unit], left[unit]);
    }
  }
  return cannotFit(origin);
}

function cannotFit(origin: Origin): HeldBack {
  const limits = Object.entries(origin.budget).filter(([, limit]) => limit < Infinity);
  const budget = limits.map(([unit, limit]) => `${formatNumber(limit)} ${unit}`).join(" and ");
  const [pin] = origin.pins.values();
  const kept = keptSections(origin).map(({ title }) => `"${title}"`);
  const causes = [
    ...(kept.length > 0 ? [`keep_sections keeps ${kept.slice(0, 3).join(", ")}`] : []),
    ...(pin ? [pin] : []),
  ];
  const cause = causes.join("; ") || "the headings and pointers that stay would be over it";
  return { heldBack: `No move brings it within ${budget}: ${cause}. Shorten it by hand, or raise the budget.` };
}
