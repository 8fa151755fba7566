// Codex stores a tool's whole output, and sends only as much as its limit allows.
import { asObject, asPositive } from "../../json/values";
import { rewrite, type Message } from "../../message";

const BYTES_PER_UNIT = { tokens: 4, chars: 1 };
/** Tools cut their own output to the policy's limit first, and then add a header, so Codex allows a fifth more. */
const ALLOWANCE = 1.2;

export interface OutputLimit {
  unit: keyof typeof BYTES_PER_UNIT;
  most: number;
}

/** From a turn's `truncation_policy`. */
export function limitOfPolicy(policy: unknown): OutputLimit | undefined {
  const { mode, limit } = asObject(policy);
  const most = asPositive(limit);
  return most ? { unit: mode === "tokens" ? "tokens" : "chars", most: Math.ceil(most * ALLOWANCE) } : undefined;
}

/** The texts of an output share the limit in their order. The one that overruns it keeps its two ends. */
export function cutAsSent(message: Message, { unit, most }: OutputLimit): void {
  const unitsIn = (bytes: number): number => Math.ceil(bytes / BYTES_PER_UNIT[unit]);
  let left = most;
  const sent = rewrite(message, (part) => {
    if (part.kind !== "result" || part.structured) return undefined;
    const allowed = left * BYTES_PER_UNIT[unit];
    const size = Buffer.byteLength(part.text);
    left = Math.max(0, left - unitsIn(size));
    if (size <= allowed) return undefined;
    if (allowed === 0) return "";
    const bytes = Buffer.from(part.text);
    const [start, end] = [bytes.subarray(0, allowed >> 1), bytes.subarray(size - Math.ceil(allowed / 2))];
    const marker = `…${unitsIn(size - allowed)} ${unit} truncated…`;
    // A character that the cut parts is dropped.
    return start.toString().replace(/\uFFFD$/, "") + marker + end.toString().replace(/^\uFFFD+/, "");
  });
  // In place, since the builder has paired this very message. `origin` would keep the long text alive.
  for (const part of sent.parts) part.origin = undefined;
  Object.assign(message, sent);
}
