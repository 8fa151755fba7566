import assert from "node:assert/strict";
import fs from "node:fs";
import { newWorkspace, projectOf } from "../../../server/src/api/project";
import type { Account } from "../../../server/src/inventory/accounts/account";
import { accountsOf } from "../../../server/src/inventory/accounts/accounts";
import { tokensIn } from "../../../server/src/inventory/item";
import type { Configuration } from "../../../server/src/project/configuration";
import type { Workspace } from "../../../server/src/project/workspace";
import { scratchFolder } from "../../support/scratch";
import { MARKER } from "./markerProjects";

/** A folder's account, as the product has it. With `home`, that is the user's. */
export function opened(
  project: string,
  id: string,
  { kind = "runtime", home, flags }: { kind?: string; home?: string; flags?: Configuration } = {},
): { workspace: Workspace; account: Account } {
  const workspace = newWorkspace(fs, { roots: [project], home, env: {}, flags: { runtimes: [id], ...flags } });
  const accounts = accountsOf(workspace, { ...projectOf(workspace), user: home !== undefined });
  return { workspace, account: accounts.find((account) => account.kind === kind)! };
}

export function predicted(project: string, id: string, kind?: string): Account {
  return opened(project, id, { kind }).account;
}

export function assertAgrees(account: Account, request: string, empty: string): void {
  const { standing: items, tokenizer, reader, base } = account;
  const markersIn = (text: string): string[] => [...new Set(text.match(MARKER))].sort();
  assert.deepEqual(markersIn(items.map(({ size }) => size.text).join("\n")), markersIn(request));
  const emptyBase =
    base && opened(scratchFolder(), reader!.runtime.id, { flags: { model: account.model } }).account.base;
  const [ours, real] = [
    tokensIn(items) + (base ?? 0) - (emptyBase ?? 0),
    tokenizer.count(request) - tokenizer.count(empty),
  ];
  assert.ok(Math.abs(ours - real) <= Math.max(0.05 * real, 60), `${ours} tokens predicted, and ${real} sent`);
  if (base === undefined) return;
  const [ourWhole, whole] = [base + tokensIn(items), tokenizer.count(request)];
  // A base holds paths, which are longer here than where it was measured.
  assert.ok(
    Math.abs(ourWhole - whole) <= Math.max(0.03 * whole, 100),
    `${ourWhole} tokens in all predicted, and ${whole} sent`,
  );
}
