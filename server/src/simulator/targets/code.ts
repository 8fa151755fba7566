// For the targets that write source code.

/** The lines, less those that are switched off. `notes` come first, each in a comment that starts with `mark`. */
export function source(mark: string, notes: readonly string[], lines: (string | false | null | undefined)[]): string {
  const comments = notes.flatMap((note) => note.match(/\S.{0,96}(?= |$)|\S+/g) ?? []).map((line) => `${mark} ${line}`);
  return `${[...comments, ...lines.filter((line) => typeof line === "string")].join("\n")}\n`;
}

/** A JSON string is a string in JavaScript and in Python too, so a name can never become code. */
export function textList(names: readonly string[]): string {
  return `[${names.map((name) => JSON.stringify(name)).join(", ")}]`;
}

export function pythonLiteral(value: string | number | boolean): string {
  if (typeof value === "boolean") return value ? "True" : "False";
  return JSON.stringify(value);
}
