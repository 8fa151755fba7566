import type { Workspace } from "../../project/workspace";
import type { Account, Scope } from "./account";
import { agentAccounts, unownedToolAccounts } from "./agentAccounts";
import { captureAccounts } from "./captureAccounts";
import { pluginAccounts, runtimeAccounts } from "./runtimeAccounts";

const SOURCES = [runtimeAccounts, pluginAccounts, captureAccounts, agentAccounts, unownedToolAccounts];

export function accountsOf(workspace: Workspace, scope: Scope): Account[] {
  return SOURCES.flatMap((accounts) => accounts(workspace, scope));
}
