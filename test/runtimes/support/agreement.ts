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

/** The whole within 3%, and the same markers. Given an `empty` project's request, also what the project changes, within 5%. */
export function assertAgrees(account: Account, request: string, empty?: string): void {
  const { standing, tokenizer, reader, base, model } = account;
  const markersIn = (text: string): string[] => [...new Set(text.match(MARKER))].sort();
  assert.deepEqual(markersIn(standing.map(({ size }) => size.text).join("\n")), markersIn(request));
  const [ours, real] = [(base ?? 0) + tokensIn(standing), tokenizer.count(request)];
  if (base !== undefined) assertNear(ours, real, Math.max(0.03 * real, 100));
  if (empty === undefined) return;
  const emptyBase =
    base === undefined ? 0 : opened(scratchFolder(), reader!.runtime.id, { flags: { model } }).account.base!;
  const added = real - tokenizer.count(empty);
  assertNear(ours - emptyBase, added, Math.max(0.05 * added, 60));
}

function assertNear(ours: number, real: number, margin: number): void {
  assert.ok(Math.abs(ours - real) <= margin, `${ours} tokens predicted, and ${real} sent`);
}
