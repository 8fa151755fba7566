import { parseSkill, type Description } from "../documents/skill";
import type { SourceText } from "../text/sourceText";
import type { OwnFix } from "./rule";

/** Puts quotes around a description that a colon breaks or a ` #` cuts. */
export function quoteDescription(source: SourceText, { span }: Description): OwnFix {
  const fix = { title: "Put the description in quotes", isAutomatic: true };
  const typed = source.slice(span);
  // Single quotes need no escape but their own, so they change the least where double quotes will not do.
  const text = /["\\]/.test(typed) ? `'${typed.replaceAll("'", "''")}'` : `"${typed}"`;
  const edits = [{ ...span, text }];

  const { frontmatter } = parseSkill(source.withEdits(edits));
  const wordsOf = (value: unknown): string => String(value).replace(/\s+/g, " ");
  const isBroken = frontmatter.entries.some(({ key, broken }) => key === "description" && broken);
  if (isBroken || /\n\S/.test(typed) || wordsOf(frontmatter.values.description) !== wordsOf(typed)) {
    return { ...fix, heldBack: "Quotes alone would not mend the description. Indent the lines that continue it." };
  }
  return { ...fix, edits };
}
