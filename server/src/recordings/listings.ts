import type { Listed } from "./conversation";

/** The entries of a list of `- name: description` lines. With `names`, a bullet inside a description starts none. */
export function entriesOfListing(kind: Listed["kind"], listing: string, names: readonly string[] = []): Listed[] {
  const entries: Listed[] = [];
  for (const text of listing.split(/^(?=- )/m)) {
    const name = /^- (.+?)(?:: |:?$)/m.exec(text)?.[1];
    if (name && (names.length === 0 || names.includes(name))) entries.push({ kind, name, text });
    else if (entries.length > 0) entries.at(-1)!.text += text;
  }
  return entries;
}

/** Claude Code, Codex and pi all name an MCP server's tool `mcp__server__tool`. */
export function serverOfTool(tool: string): string | undefined {
  return /^mcp__(.+?)(?:__|$)/.exec(tool)?.[1];
}
