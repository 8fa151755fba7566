import type { Account } from "../inventory/accounts/account";
import type { Workspace } from "../project/workspace";
import { inDescriptions } from "./descriptions";
import { inInstructions } from "./instructions";
import { inMcpTools } from "./mcpTools";
import { inReferenceMatter } from "./referenceMatter";
import { LEAST_SAVING, type Saving } from "./saving";

const SOURCES = [inReferenceMatter, inInstructions, inDescriptions, inMcpTools];

/** The changes that would take most off what the accounts load on every call. Those that take no judgement come first. */
export function savingsIn(workspace: Workspace, accounts: readonly Account[]): (Saving & { accounts: string[] })[] {
  const merged = new Map<string, Saving & { accounts: string[] }>();
  for (const account of accounts) {
    for (const saving of SOURCES.flatMap((source) => source(workspace, account))) {
      if (saving.tokens < LEAST_SAVING) continue;
      // One file under two names, such as a CLAUDE.md that links to AGENTS.md, is one change.
      const key = [workspace.realPath(saving.path), saving.line, saving.how].join("\0");
      const known = merged.get(key);
      const larger = known && known.tokens >= saving.tokens ? known : saving;
      merged.set(key, { ...larger, accounts: [...(known?.accounts ?? []), account.name] });
    }
  }
  return [...merged.values()].sort((a, b) => Number(b.isSure) - Number(a.isSure) || b.tokens - a.tokens);
}
