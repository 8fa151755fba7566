import { formatNumber } from "../../../../shared/src/format";
import { isMarkdownPath } from "../../documents/markdown/parse";
import { ownEnd, type Section } from "../../documents/markdown/sections";
import { InputError } from "../../errors";
import type { Size } from "../../text/size";
import { nameOf } from "../../files/paths";
import { query, type Workspace } from "../../project/workspace";
import { isHeldBack, type Change } from "../change";
import { changeOf, type Fix } from "../fix";
import { otherOwnerOf } from "../foreignFiles";
import { candidatesIn, keptSections, type Amount } from "./candidates";
import { chooseCuts } from "./chooseCuts";
import { moveChange, requireMovable, type MoveOptions } from "./moveChange";
import { originAt, type Origin } from "./origin";
import { reasonsToStay } from "./referenceMatter";

const MOST_ATTEMPTS = 12;
const MOST_NAMED = 3;

export interface FitOptions extends MoveOptions {
  /** Move whatever it takes, and not only examples and reference matter. */
  unsafe?: boolean;
}

export function fitFix(workspace: Workspace, path: string, purpose: string): Fix {
  return {
    id: `fit ${path}`,
    kind: "usual",
    purpose,
    plan: ({ unsafe }) => (unsafe ? fitAnyhow : fitSafely)(workspace, path),
  };
}

/** What `--unsafe-fixes` does, for an author to choose where the usual fix is held back. */
export function* unsafeFitFix(workspace: Workspace, path: string): Generator<Fix> {
  if (fitsSafely(workspace, path)) return;
  const change = changeOf({ plan: () => fitAnyhow(workspace, path) });
  if (isHeldBack(change)) return;
  const plan = (): Change => ({ ...change, title: `${change.title}, though the agent may need that text` });
  yield { id: `fit anyhow ${path}`, kind: "alternative", purpose: "Move whatever it takes", plan };
}

const fitSafely = query((workspace, path) => fitAt(workspace, path, {}));
const fitAnyhow = query((workspace, path) =>
  fitsSafely(workspace, path) ? fitSafely(workspace, path) : fitAt(workspace, path, { unsafe: true }),
);

function fitsSafely(workspace: Workspace, path: string): boolean {
  return !isHeldBack(changeOf({ plan: () => fitSafely(workspace, path) }));
}

function fitAt(workspace: Workspace, path: string, options: FitOptions): Change {
  const origin = originAt(workspace, path);
  if (origin) return fitToBudget(origin, options);
  if (isMarkdownPath(path)) throw new InputError(`A fix writes only inside the workspace, and ${path} is outside it.`);
  throw new InputError(`${nameOf(path)} is not Markdown. Shorten it by hand, or set static_context_mode to lazy.`);
}

/** One change that brings a skill or reference within both of its budgets. */
export function fitToBudget(origin: Origin, options: FitOptions): Change {
  const { source, budget } = origin;
  const excessOf = ({ lines, tokens }: Size): Amount => ({
    lines: lines - budget.lines,
    tokens: tokens - budget.tokens,
  });
  const need = excessOf(origin.sizeOf(source));
  if (need.lines <= 0 && need.tokens <= 0) throw new InputError("It is within its budget.");
  requireMovable(origin, options);
  const owner = otherOwnerOf(origin.workspace, source);
  if (owner) throw new InputError(owner);

  // What a cut saves is an estimate until its pointer is written. Where the result falls short, ask for more.
  const candidates = candidatesIn(origin, options.unsafe === true);
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const cuts = chooseCuts(candidates, need);
    if (!cuts) break;
    const change = moveChange(origin, cuts, options);
    const left = excessOf(change.sizeLeft);
    if (left.lines <= 0 && left.tokens <= 0) return change;
    for (const unit of ["lines", "tokens"] as const) {
      if (left[unit] > 0) need[unit] = cuts.reduce((sum, { saves }) => sum + saves[unit], left[unit]);
    }
  }
  if (options.unsafe) throw new InputError(whyNoneFits(origin));
  throw new InputError(
    `Too little of it is examples or reference matter to bring it within ${budgetOf(origin)}. ${whatStays(origin)}`,
  );
}

/** The largest sections that a safe move leaves, each with the reason, and how to go on. */
export function whatStays(origin: Origin): string {
  const { blocks } = origin.outline;
  const lengthOf = (section: Section): number => (blocks[ownEnd(section) - 1]?.end ?? 0) - section.heading.end;
  const kept = keptSections(origin).map((section) => [section, "is in keep_sections"] as const);
  const largest = [...new Map([...reasonsToStay(origin), ...kept])].sort(([a], [b]) => lengthOf(b) - lengthOf(a));
  const reasons = largest
    .filter(([section]) => lengthOf(section) > 0)
    .slice(0, MOST_NAMED)
    .map(([{ title }, reason]) => `${title ? `"${title}"` : "The start"} ${reason}`);
  const [pin] = origin.pins.values();
  return `${reasons.concat(pin ?? []).join("; ")}. Move a section yourself, or see what fix --unsafe-fixes --diff would do.`;
}

function budgetOf({ budget }: Origin): string {
  const limits = Object.entries(budget).filter(([, limit]) => limit < Infinity);
  return limits.map(([unit, limit]) => `${formatNumber(limit)} ${unit}`).join(" and ");
}

function whyNoneFits(origin: Origin): string {
  const [pin] = origin.pins.values();
  const kept = keptSections(origin).map(({ title }) => `"${title}"`);
  const keeping = kept.length > 0 && `keep_sections keeps ${kept.slice(0, MOST_NAMED).join(", ")}`;
  const cause = [keeping, pin].filter(Boolean).join("; ") || "the headings and pointers that stay would be over it";
  return `No move brings it within ${budgetOf(origin)}: ${cause}. Shorten it by hand, or raise the budget.`;
}
