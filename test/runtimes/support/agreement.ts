import assert from "node:assert/strict";
import fs from "node:fs";
import { newWorkspace, projectOf } from "../../../server/src/api/project";
import type { Account } from "../../../server/src/inventory/accounts/account";
import { accountsOf } from "../../../server/src/inventory/accounts/accounts";
import { tokensIn, type Item } from "../../../server/src/inventory/item";
import type { Tokenizer } from "../../../server/src/text/tokenizers";
import { MARKER } from "./markerProjects";

/** A folder's account, as the product has it. */
export function predicted(project: string, id: string, kind = "runtime"): Account {
  const workspace = newWorkspace(fs, { roots: [project], flags: { runtimes: [id] } });
  return accountsOf(workspace, projectOf(workspace)).find((account) => account.kind === kind)!;
}

export function assertAgrees(items: Item[], request: string, empty: string, tokenizer: Tokenizer): void {
  const markersIn = (text: string): string[] => [...new Set(text.match(MARKER))].sort();
  assert.deepEqual(markersIn(items.map(({ size }) => size.text).join("\n")), markersIn(request));
  const [ours, real] = [tokensIn(items), tokenizer.count(request) - tokenizer.count(empty)];
  assert.ok(Math.abs(ours - real) <= Math.max(0.05 * real, 60), `${ours} tokens predicted, and ${real} sent`);
}
