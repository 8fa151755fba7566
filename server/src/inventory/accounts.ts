import { relative } from "pathe";
import type { Bill } from "../../../shared/src/items";
import { childPath, isWithin } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import type { Workspace } from "../workspace/workspace";
import { agentAt, type Agent } from "./agents";
import { unlessUnreadable } from "./fileItems";
import { summaryOf, type Item } from "./item";
import { listingItemOf } from "./listings";
import { referenceItems } from "./references";
import { runtimeAccounts } from "./runtimeAccounts";
import { bodyOf } from "./skills";
import { distinct, toolsDeclaredIn } from "./tools";

/** What one agent or runtime loads. It becomes a `Bill` when all of it is counted, which a view may put off. */
export interface Account extends Pick<Bill, "name" | "kind" | "path" | "notes"> {
  items: Item[];
  /** Finding these takes a parse of each body. */
  laterItems?(): Item[];
}

/** Runtimes, then agents, then the tools that none of those agents owns. */
export function accountsOf(
  workspace: Workspace,
  scope: { targets: readonly string[]; files: readonly string[]; user?: boolean },
): Account[] {
  const agents = scope.files.flatMap((path) => unlessUnreadable(() => agentAt(workspace, path)) ?? []);
  const owned = new Set(agents.flatMap(({ tools }) => tools.map(({ tool }) => tool)));
  const roots = [...new Set(scope.targets.map((target) => rootOf(workspace, target)))];
  const unowned = scope.files.flatMap((path): Account[] => {
    const tools = unlessUnreadable(() => toolsDeclaredIn(workspace, path)) ?? [];
    const items = distinct(tools.filter(({ tool }) => !owned.has(tool)));
    const name = relative(rootOf(workspace, path), path);
    return items.length > 0 ? [{ name, kind: "tools", path, items, notes: [] }] : [];
  });
  return [
    ...roots.flatMap((root) =>
      runtimeAccounts(workspace, root, {
        files: scope.files.filter((path) => isWithin(root, path)),
        whole: scope.targets.includes(root),
        user: scope.user,
      }),
    ),
    ...agents.map((agent) => agentAccount(workspace, agent)),
    ...unowned,
  ];
}

export function billOf(workspace: Workspace, account: Account, items = allItems(account)): Bill {
  const { name, kind, path, notes } = account;
  const { window, tokenizer } = settingsFor(workspace, kind === "runtime" ? childPath(path, "AGENTS.md") : path);
  const summaries = items.map(summaryOf).sort((a, b) => b.tokens - a.tokens);
  return { name, kind, path, window, tokenizer: tokenizer.name, items: summaries, notes };
}

function allItems(account: Account): Item[] {
  return [...account.items, ...(unlessUnreadable(() => account.laterItems?.()) ?? [])];
}

function agentAccount(workspace: Workspace, { name, path, body, references, tools, skills, unseen }: Agent): Account {
  const listings = [path, ...skills].flatMap((skill) => listingItemOf(workspace, skill) ?? []);
  return {
    name,
    kind: "agent",
    path,
    notes: unseen,
    items: [...listings, body, ...references, ...tools],
    laterItems: () => [
      ...skills.flatMap((skill) => bodyOf(workspace, skill) ?? []),
      ...referenceItems(workspace, path).filter(({ load }) => load !== "always"),
    ],
  };
}
