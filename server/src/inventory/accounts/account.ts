import { countUp } from "../../../../shared/src/collections";
import {
  LOADS,
  type AccountKind,
  type AccountSummary,
  type BasePartSummary,
  type ItemSummary,
} from "../../../../shared/src/items";
import { unlessUnreadable } from "../../errors";
import { settingsFor } from "../../project/settings";
import type { Workspace } from "../../project/workspace";
import type { SourceText, Span } from "../../text/sourceText";
import type { Tokenizer } from "../../text/tokenizers";
import { portablePath, summaryOf, type Item } from "../item";
import type { BasePart } from "./base";
import type { Reader } from "../readers/readers";

/** All that one reader is sent. Nothing in it is counted until a figure is asked for. */
export interface Account {
  id: string;
  kind: AccountKind;
  name: string;
  path: string;
  window: number;
  model?: string;
  tokenizer: Tokenizer;
  /** The runtime's own prompt and tools. */
  base?: number;
  baseParts?: BasePart[];
  measuredVersion?: string;
  /** It is known to be sent more than its items. */
  partial?: boolean;
  outdated?: boolean;
  /** A runtime's or a plugin's. */
  reader?: Reader;
  /** Those that load on every call. */
  standing: Item[];
  /** The others. Finding them may take a parse of each body, so a view puts it off. */
  later: () => Item[];
  /** What the figures leave out, a sentence each. */
  notes: string[];
}

/** An agent's or a server's, with the place that declares it. */
export interface DeclaredAccount {
  account: Account;
  source: SourceText;
  nameSpan: Span;
  /** Its prompt. */
  body?: Item;
}

/** What is asked about. */
export interface Scope {
  /** The files and folders named. */
  targets: readonly string[];
  /** Those under them that may hold or declare an item. */
  files: readonly string[];
  /** The home folder's files count too. */
  user?: boolean;
}

/** An account that one file declares, as that file's settings have it, with nothing in it yet. */
export function emptyAccount(workspace: Workspace, kind: AccountKind, path: string, name: string): Account {
  const { window, model, tokenizer } = settingsFor(workspace, path);
  const id = `${kind}:${portablePath(workspace, path)}`;
  return { id, kind, name, path, window, model, tokenizer, standing: [], later: () => [], notes: [] };
}

/** With `standingOnly`, the other items are left out, and their totals are zero. */
export function accountSummary(workspace: Workspace, account: Account, standingOnly = false): AccountSummary {
  const { id, kind, name, path, window, model = null, tokenizer, base = null, measuredVersion = null } = account;
  const notes = [...account.notes];
  const noteFault = (cause: string): number => notes.push(`What loads later is not counted: ${cause}.`);
  const later = standingOnly ? [] : unlessUnreadable(account.later, noteFault);
  const items = withDistinctIds([...account.standing, ...(later ?? [])].map((item) => summaryOf(workspace, item)));
  const totals = Object.fromEntries(LOADS.map((load) => [load, 0])) as AccountSummary["totals"];
  for (const { load, tokens } of items) totals[load] += tokens;
  return {
    id,
    kind,
    name,
    path,
    window,
    model,
    tokenizer: tokenizer.name,
    ...(tokenizer.approximate && { approximate: true }),
    ...(isPartial(account) && { partial: true }),
    ...(account.outdated && { outdated: true }),
    base,
    base_parts: account.baseParts?.map(partSummary),
    measured_version: measuredVersion,
    totals,
    items: items.sort((a, b) => b.tokens - a.tokens),
    notes,
  };
}

function partSummary({ kind, name, tokens, isEssential, hiddenBy }: BasePart): BasePartSummary {
  if (!hiddenBy || isEssential) return { kind, name, tokens };
  const value = JSON.stringify("value" in hiddenBy ? hiddenBy.value : [hiddenBy.entry]);
  return { kind, name, tokens, setting: `${hiddenBy.path.join(".")}: ${value}` };
}

export function isPartial({ partial, standing }: Account): boolean {
  return partial === true || standing.some((item) => item.partial);
}

/** A file that is sent twice is two items. */
function withDistinctIds(items: ItemSummary[]): ItemSummary[] {
  const counts = new Map<string, number>();
  return items.map((item) => {
    const count = countUp(counts, item.id);
    return count > 1 ? { ...item, id: `${item.id}~${count}` } : item;
  });
}
