/** "line 1\nline 2\n…". */
export function numberedLines(count: number, word = "line"): string {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}

/** Its frontmatter takes four lines, and one more for each in `keys`. */
export function skillFile(body = "Body.\n", keys = "", description = "Reviews a change."): string {
  return `---\nname: review\ndescription: ${description}\n${keys}---\n${body}`;
}

export function staticContext(mode: string, ...paths: string[]): string {
  return `static_context:\n${paths.map((path) => `  - path: ${path}\n`).join("")}static_context_mode: ${mode}\n`;
}

/** A LangChain module whose tool's `def` is on line 4. */
export function toolModule(name: string, docstring: string): string {
  const indented = docstring.trimEnd().replace(/\n(?=.)/g, "\n    ");
  return `from langchain_core.tools import tool\n\n@tool\ndef ${name}(query: str) -> str:\n    """${indented}\n    """\n    return query\n`;
}

/** Its docstring is over the budget, and all but the summary can go. */
export function oversizedToolModule(name: string, summary = "Look it up."): string {
  return toolModule(name, `${summary}\n\n${numberedLines(30, "Some detail")}`);
}

export function jsonl(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
