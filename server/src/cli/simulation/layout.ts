import { stripVTControlCharacters } from "node:util";
import { formatNumber } from "../../../../shared/src/format";
import type { ConversationReport } from "../../../../shared/src/replay";
import { countChars, offsetAfterChars } from "../../api/files";
import { colors, printable } from "../terminal";

/** Rows in columns. Those in `left` are aligned left, and the others, which hold figures, right. */
export function table(rows: readonly (readonly string[])[], left: readonly number[] = [0]): string[] {
  const width = (cell: string): number => countChars(stripVTControlCharacters(cell));
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => width(row[column] ?? ""))));
  return rows.map((row) => {
    const cells = row.map((cell, column) => {
      const padding = " ".repeat(widths[column]! - width(cell));
      return left.includes(column) ? cell + padding : padding + cell;
    });
    return `  ${cells.join("   ")}`.trimEnd();
  });
}

/** Nothing without rows. */
export function titled(title: string, rows: readonly string[]): string[] {
  return rows.length > 0 ? [colors.bold(title), ...rows] : [];
}

/** With a blank line between two blocks. An empty one takes no room. */
export function paragraphs(blocks: readonly (readonly string[])[]): string {
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

export function wrapped(text: string, columns: number): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(" ")) {
    const last = lines.at(-1);
    if (last === undefined || last.length + 1 + word.length > columns) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}

/** A name from a recording, safe to print and at most `most` characters long. Its end tells most, so that stays. */
export function shortName(name: string, most = 48): string {
  const text = printable(name);
  const excess = countChars(text) - most;
  return excess > 0 ? `…${text.slice(offsetAfterChars(text, excess + 1))}` : text;
}

/** A file that holds several conversations gets each one's number, which `--conversation` takes. */
export function conversationName(
  { path, conversation }: ConversationReport,
  all: readonly ConversationReport[],
): string {
  const shared = conversation > 1 || all.some((other) => other.path === path && other.conversation > 1);
  return `${printable(path)}${shared ? ` #${conversation}` : ""}`;
}

export function more(count: number): string[] {
  return count > 0 ? [colors.dim(`  and ${formatNumber(count)} more, in --format json or html`)] : [];
}
