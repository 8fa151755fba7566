import type { SourceText } from "../../text/sourceText";
import { offsetInSource } from "./stringLiteral";
import type { Text } from "./values";

/**
 * Finds characters of a description in the literals that it was made from. Frameworks change white space and leave
 * parts out, but keep the order, so the two texts are walked side by side.
 */
export function descriptionLocator(
  description: string,
  origin: Text | undefined,
  source: SourceText,
): (index: number) => number | undefined {
  const pieces = origin && !origin.isRewritten ? origin.pieces : [];
  return (index) => {
    const written = pieces.map(({ literal }) => literal.text).join("");
    const start = Math.max(0, description.indexOf(written.trim()));
    if (index < start || index >= description.length) return undefined;
    let at = -1;
    for (let each = start; each <= index; each++) {
      const character = description[each]!;
      if (/\S/.test(character)) at = written.indexOf(character, at + 1);
      else if (/\s/.test(written[at + 1] ?? "")) at++;
      else continue;
      if (at < 0) return undefined;
    }
    for (const { literal, source: file } of pieces) {
      if (at < literal.text.length) return file === source ? offsetInSource(literal, Math.max(at, 0)) : undefined;
      at -= literal.text.length;
    }
    return undefined;
  };
}
