/** Python's `inspect.cleandoc`, which `ast.get_docstring` applies. */
export function cleanDoc(text: string): string {
  const [first = "", ...rest] = text.split("\n").map(expandTabs);
  const margin = leastIndent(rest);
  const lines = [first.trimStart(), ...rest.map((line) => (margin === Infinity ? line : line.slice(margin)))];
  return between(lines, (line) => line !== "");
}

/** Unlike `cleanDoc`, this also drops lines of nothing but spaces. */
export function trimBlankLines(text: string): string {
  return between(text.split("\n"), (line) => !isBlank(line));
}

/** Python's `textwrap.dedent`: the first line counts too, and a tab is not a space. */
export function dedent(text: string): string {
  const lines = text.split("\n").map((line) => (isBlank(line) ? "" : line));
  let margin: string | undefined;
  for (const line of lines.filter(Boolean)) {
    margin ??= line.slice(0, indentOf(line));
    while (!line.startsWith(margin)) margin = margin.slice(0, -1);
  }
  return lines.map((line) => line.slice(margin?.length)).join("\n");
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** `Infinity` if all the lines are blank. */
export function leastIndent(lines: readonly string[]): number {
  return lines.reduce((least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))), Infinity);
}

export function isBlank(line: string): boolean {
  return line.trim() === "";
}

export function expandTabs(line: string): string {
  let added = 0;
  return line.replace(/\t/g, (_tab, at: number) => {
    const width = 8 - ((at + added) % 8);
    added += width - 1;
    return " ".repeat(width);
  });
}

function between(lines: string[], isContent: (line: string) => boolean): string {
  return lines.slice(lines.findIndex(isContent), lines.findLastIndex(isContent) + 1).join("\n");
}
