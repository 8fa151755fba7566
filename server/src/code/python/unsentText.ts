import type { Descriptor } from "../tool";
import { asObject, isObject } from "../../../../shared/src/objects";
import { detectStyle, findSections } from "./docstringSections";

/** These are written for programmers, or go to the schema entry by entry, so their loss is no surprise. */
const EXPECTED_TO_GO =
  /^(?:(?:keyword |other )?(?:arg(?:ument)?|param(?:eter)?)|key(?:word)?|r?type|return|yield|raise|except(?:ion)?)s?$/;

/** The lines of a cleaned docstring that are nowhere in its tool's descriptor: how many, and where the first starts. */
export function unsentText(docstring: string, descriptor: Descriptor): { index: number; lines: number } | undefined {
  const { properties } = descriptor.parameters;
  const described = Object.values(asObject(properties)).filter(isObject);
  const sent = squeezed([descriptor.description, ...described.map(({ description }) => description)].join(""));
  if (sent.includes(squeezed(docstring))) return undefined;

  const lines = docstring.split("\n");
  const expected = findSections(lines, detectStyle(docstring)).filter(({ title }) => EXPECTED_TO_GO.test(title));
  const unsent = lines.flatMap((line, at) =>
    /[\p{L}\p{N}]/u.test(line) &&
    !sent.includes(squeezed(line)) &&
    !expected.some(({ start, end }) => start <= at && at < end)
      ? at
      : [],
  );
  if (unsent.length === 0) return undefined;
  const index = docstring.length - lines.slice(unsent[0]).join("\n").trimStart().length;
  return { index, lines: unsent.length };
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}
