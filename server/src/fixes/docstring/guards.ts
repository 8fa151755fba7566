import { isBlank } from "../../code/source/indentation";
import { orderIn } from "../../documents/orders";

export const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.!?。！？]["')\]]*\s*$/;
const STARTS_ANEW = /^\s*(?:[-*•]\s|\d+[.)]\s|\p{Lu}|>>>|```)/u;
/** A shorter line ended where its author meant it to. */
const WRAPPED_LENGTH = 60;
const TITLE = /^\s*(?:(?:\w+ )?\w+:|-{3,}|\.\. \w+::)\s*$/;

/** The lines of each sentence that gives an order or warns of harm, with what it introduces. Titles are left out. */
export function guardLines(lines: readonly string[]): number[] {
  const guards: number[] = [];
  let [isFenced, isIntroduced] = [false, false];
  for (let first = 0, next = 1; first < lines.length; first = next++) {
    while (next < lines.length && continues(lines[next - 1]!, lines[next]!)) next++;
    const text = lines.slice(first, next).join(" ").trim();
    if (text.startsWith("```")) isFenced = !isFenced;
    // NumPy's titles are underlined, where Google's end in a colon.
    const title = /^\s*-{3,}\s*$/.test(lines[next] ?? "") ? `${text.replace(/s$/, "")}:` : text;
    const isGuard: boolean =
      text !== "" && (isIntroduced || !!orderIn(title, isFenced || text.startsWith(">>>") ? "code" : "text"));
    isIntroduced = isGuard && (isIntroduced || title.endsWith(":"));
    if (isGuard && !TITLE.test(title)) for (let line = first; line < next; line++) guards.push(line);
  }
  return guards;
}

function continues(line: string, next: string): boolean {
  if (isBlank(line) || isBlank(next) || SENTENCE_END.test(line) || TITLE.test(line) || TITLE.test(next)) return false;
  return line.length >= WRAPPED_LENGTH || !STARTS_ANEW.test(next);
}
