import { frontmatterOf } from "../documents/frontmatter";
import { valueSpan } from "../documents/skill";
import type { SourceText } from "../text/sourceText";
import type { OwnFix } from "./rule";

/** Puts quotes around a frontmatter value that YAML breaks on, cuts at a ` #`, or takes for a list. */
export function quoteValue(source: SourceText, key: string): OwnFix {
  const fix = { title: `Put the ${key} in quotes`, isAutomatic: true };
  const span = valueSpan(frontmatterOf(source), key)!;
  const typed = source.slice(span);
  // Single quotes need no escape but their own, so they change the least where double quotes will not do.
  const text = /["\\]/.test(typed) ? `'${typed.replaceAll("'", "''")}'` : `"${typed}"`;
  const edits = [{ ...span, text }];

  const frontmatter = frontmatterOf(source.withEdits(edits));
  const wordsOf = (value: unknown): string => String(value).replace(/\s+/g, " ");
  const isBroken = frontmatter.entries.some((entry) => entry.key === key && entry.broken);
  if (isBroken || /\n\S|^- /.test(typed) || wordsOf(frontmatter.values[key]) !== wordsOf(typed)) {
    return { ...fix, heldBack: `Quotes alone would not mend the ${key}. Indent the lines that continue it.` };
  }
  return { ...fix, edits };
}
