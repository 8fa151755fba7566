import type { BudgetName } from "../../project/configuration";
import type { Cut } from "../../runtimes/runtime";
import { offsetAfterLines } from "../../text/counting";
import type { SourceText, Span } from "../../text/sourceText";
import type { Item, Unit } from "../item";
import type { Reader } from "../readers/readers";

export interface Place {
  source: SourceText;
  span: Span;
}

/** One item, as one reader gets it, in one unit, against one limit. A lens shows it, a rule reports it, a fix aims at it. */
export interface Measure {
  /** What is measured, within the file that is checked: "body", "tool find". It is the same after an edit. */
  subject: string;
  /** For all that an account loads, or lists: its id. No one file is the subject then. */
  account?: string;
  item: Item;
  /** Nothing for a file's own figure. */
  reader?: Reader;
  unit: Unit;
  /** `Infinity` where the user has lifted it. */
  limit: number;
  /** Tokens are counted only when this is read. */
  readonly observed: number;
  /** It often needs no count. */
  readonly isOver: boolean;
  /** Which of the user's budgets sets the limit. Passing one does nothing but cost. */
  budget?: BudgetName;
  /** Which of the runtime's limits does, and what passing it does. */
  cut?: Cut;
  /** Where the limit is passed. */
  place(): Place;
}

export function idOfMeasure({ subject, reader, budget, cut, unit }: Measure): string {
  return [subject, reader?.runtime.id, budget ?? cut?.name, unit].filter(Boolean).join("/");
}

type About = Pick<Measure, "subject" | "account" | "item" | "reader" | "budget" | "cut">;

export function measureOf(about: About, unit: Unit, observed: number, limit: number, place: () => Place): Measure {
  return { ...about, unit, observed, limit, isOver: observed > limit, place };
}

/** A text against a budget of both lines and tokens. */
export function sizeMeasures(about: About, limits: { lines: number; tokens: number }): Measure[] {
  const { source, span, size } = about.item;
  const placeAt = (offset: number): Place => lineAround(source, span.start + offset);
  return [
    measureOf(about, "lines", size.lines, limits.lines, () => placeAt(offsetAfterLines(size.text, limits.lines))),
    tokensMeasure(about, limits.tokens, placeAt),
  ];
}

export function tokensMeasure(about: About, limit: number, placeAt: (offset: number) => Place): Measure {
  const { size } = about.item;
  return {
    ...about,
    unit: "tokens",
    limit,
    get observed() {
      return size.tokens;
    },
    get isOver() {
      return size.overflow(limit) !== undefined;
    },
    place: () => placeAt(size.overflow(limit)?.offset ?? 0),
  };
}

/** Nothing where the reader has no such limit. */
export function cutMeasures(about: About, cut: Cut | undefined, place: (cut: Cut) => Place): Measure[] {
  return cut ? [measureOf({ ...about, cut }, cut.unit, cut.observed, cut.cap.value, () => place(cut))] : [];
}

/** From a cut to the end of its line. */
export function restOfLine(source: SourceText, offset: number): Place {
  return { source, span: { start: offset, end: source.lineAround(offset).end } };
}

export function lineAround(source: SourceText, offset: number): Place {
  return { source, span: source.lineAround(offset) };
}
