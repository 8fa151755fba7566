import { jsonl } from "./samples";

/** Words of `piSession`'s messages. No report that is passed around may hold them. */
export const PRIVATE_TEXT = /confidential|ledger_\d+/;

/**
 * A pi session with usage, of two calls a turn. Each turn reads a file whose name came at the end of the last turn's
 * long result, so a cap on results, or a single kept turn, loses `ledger_N.csv` in turn N. If `quoting`, each call also quotes the last result.
 */
export function piSession(turns: number, { tool = "read", cwd = "/project", quoting = false } = {}): string {
  const messages: object[] = [];
  const text = (words: string): object[] => [{ type: "text", text: words }];
  const rowsOf = (turn: number): string[] =>
    Array.from({ length: 30 }, (_, row) => `confidential row ${row} of turn ${turn}\n`);
  let input = 900;
  const respond = (content: object[], grown: number): void => {
    const usage = { input: (input += grown), output: 20, cacheRead: 0, cacheWrite: 0 };
    messages.push({ role: "assistant", model: "model-1", content, usage, stopReason: "stop" });
  };
  for (let turn = 1; turn <= turns; turn++) {
    const quote =
      quoting && turn > 1
        ? {
            oldText: rowsOf(turn - 1)
              .slice(2, 12)
              .join(""),
          }
        : {};
    const id = `call-${turn}`;
    messages.push({ role: "user", content: text("Go on with the confidential audit.") });
    respond([{ type: "toolCall", id, name: tool, arguments: { path: `ledger_${turn}.csv`, ...quote } }], 25);
    const content = text(`${rowsOf(turn).join("")}continued in ledger_${turn + 1}.csv`);
    messages.push({ role: "toolResult", toolCallId: id, toolName: tool, content });
    respond(text("Nothing is amiss."), 320);
  }
  const records = [{ type: "session", id: "s", cwd }, ...messages.map((message) => ({ type: "message", message }))];
  return jsonl(records);
}
