import { isToolLanguage } from "../../code/readTools";
import { relative } from "../../files/paths";
import { rootOf } from "../../project/search";
import { inEach, query, type Workspace } from "../../project/workspace";
import { emptyAccount, type Account, type DeclaredAccount, type Scope } from "./account";
import { agentAt } from "../agents/agents";
import { codeAccountsIn } from "./codeAccounts";
import { listingItemOf } from "../listings/listings";
import { referenceItems } from "../skills/references";
import { bodyOf, skillAt } from "../skills/skills";
import { distinct, placeOf, toolsDeclaredIn } from "../agents/tools";

export function agentAccounts(workspace: Workspace, { files }: Scope): Account[] {
  return inEach(workspace, files, accountsDeclaredIn).map(({ account }) => account);
}

/** That of the agent whose file this is, or those of the agents and servers that its code makes. */
export function accountsDeclaredIn(workspace: Workspace, path: string): DeclaredAccount[] {
  if (isToolLanguage(path)) return codeAccountsIn(workspace, path);
  const agent = agentAt(workspace, path);
  if (!agent) return [];
  const { nameSpan, body } = agent;
  return [{ account: agentAccountAt(workspace, path)!, source: workspace.read(path)!, nameSpan, body }];
}

export const agentAccountAt = query((workspace, path): Account | undefined => {
  const agent = agentAt(workspace, path);
  if (!agent) return undefined;
  const { name, body, references, tools, skills, model, unseen } = agent;
  // A subagent's line is paid for by the agent that may call it.
  const listed = skillAt(workspace, path) ? [path, ...skills] : skills;
  const items = [...listed.flatMap((skill) => listingItemOf(workspace, skill) ?? []), body, ...references, ...tools];
  return {
    ...emptyAccount(workspace, "agent", path, name),
    ...(model && { model, tokenizer: body.size.tokenizer }),
    notes: unseen,
    partial: unseen.length > 0,
    standing: items.filter(({ load }) => load === "always"),
    later() {
      const bodies = skills.flatMap((skill) => bodyOf(workspace, skill) ?? []);
      return [...items, ...bodies, ...referenceItems(workspace, path)].filter(({ load }) => load !== "always");
    },
  };
});

/** For each file, the tools that no agent in the scope owns. */
export function unownedToolAccounts(workspace: Workspace, { files }: Scope): Account[] {
  const ofAgents = inEach(workspace, files, agentAt).flatMap(({ tools }) => tools);
  const inCode = inEach(workspace, files.filter(isToolLanguage), codeAccountsIn).flatMap(({ owned }) => owned);
  const owned = new Set([...ofAgents, ...inCode].map(({ tool }) => placeOf(tool)));
  return files.flatMap((path): Account[] => {
    const tools = inEach(workspace, [path], toolsDeclaredIn);
    const standing = distinct(tools.filter(({ tool }) => !owned.has(placeOf(tool))));
    if (standing.length === 0) return [];
    return [{ ...emptyAccount(workspace, "tools", path, relative(rootOf(workspace, path), path)), standing }];
  });
}
