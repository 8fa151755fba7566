import { parseSkill, type Skill } from "../documents/skill";
import type { FixResult } from "./change";

/** Puts quotes around a description that a colon breaks or a ` #` cuts. */
export function quoteDescription({ source, description }: Skill): FixResult {
  if (!description || (description.cutAt ?? description.colonAt) === undefined) {
    return { heldBack: "The description needs no quotes." };
  }
  const typed = source.slice(description.span);
  // Single quotes need no escape but their own, so they change the least where double quotes will not do.
  const text = /["\\]/.test(typed) ? `'${typed.replaceAll("'", "''")}'` : `"${typed}"`;
  const edits = [{ ...description.span, text }];

  const { frontmatter } = parseSkill(source.withEdits(edits));
  const wordsOf = (value: unknown): string => String(value).replace(/\s+/g, " ");
  const isBroken = frontmatter.entries.some(({ key, broken }) => key === "description" && broken);
  if (isBroken || /\n\S/.test(typed) || wordsOf(frontmatter.values.description) !== wordsOf(typed)) {
    return { heldBack: "Quotes alone would not mend the description. Indent the lines that continue it." };
  }
  return { source, edits, writes: [], title: "Put the description in quotes", savedTokens: 0, notes: [] };
}
