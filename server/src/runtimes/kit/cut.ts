import { countChars, countLines, offsetAfterBytes, offsetAfterChars, offsetAfterLines } from "../../text/counting";
import type { Cut, LimitName, Site } from "../runtime";

const UNITS = {
  lines: { count: countLines, offsetAfter: offsetAfterLines },
  chars: { count: countChars, offsetAfter: offsetAfterChars },
  bytes: { count: (text: string): number => Buffer.byteLength(text), offsetAfter: offsetAfterBytes },
};

/**
 * The one place where a runtime's limit is applied, to text from source and from a capture alike. Nothing where the
 * runtime has no such limit. A limit's name ends in its unit, and `most` lowers it for this text.
 */
export function cutBy(site: Site, name: LimitName, text: string, { spent = 0, most = Infinity } = {}): Cut | undefined {
  const limit = site.limit(name);
  if (!limit) return undefined;
  const cap = { ...limit, value: Math.min(limit.value, most) };
  const unit = name.slice(name.lastIndexOf("_") + 1) as Cut["unit"];
  const [observed, room] = [spent + UNITS[unit].count(text), Math.max(0, Math.floor(cap.value) - spent)];
  const isOver = observed > cap.value;
  const offset = isOver ? UNITS[unit].offsetAfter(text, room) : text.length;
  const effect = name.includes("_advice_") ? "advice" : name.includes("_file_") || room === 0 ? "refusal" : "cut";
  const kept = !isOver || effect === "advice" ? text : effect === "cut" ? text.slice(0, offset) : "";
  return { name, cap, unit, observed, spent, effect, offset, kept };
}
