import { isToolLanguage } from "../../code/readTools";
import { unlessUnreadable } from "../../errors";
import { relative } from "../../files/paths";
import { rootOf } from "../../project/search";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import type { Account, DeclaredAccount, Scope } from "./account";
import { agentAt } from "../agents/agents";
import { codeAccountsIn } from "./codeAccounts";
import { portablePath } from "../item";
import { listingItemOf } from "../listings/listings";
import { referenceItems } from "../skills/references";
import { bodyOf, skillAt } from "../skills/skills";
import { distinct, placeOf, toolsDeclaredIn } from "../agents/tools";

export function agentAccounts(workspace: Workspace, { files }: Scope): Account[] {
  return files
    .flatMap((path) => unlessUnreadable(() => accountsDeclaredIn(workspace, path)) ?? [])
    .map(({ account }) => account);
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
    ...headingFor(workspace, "agent", path, name),
    ...(model && { model, tokenizer: body.size.tokenizer }),
    notes: unseen,
    partial: unseen.length > 0,
    standing: items.filter(({ load }) => load === "always"),
    later: () =>
      [
        ...items,
        ...skills.flatMap((skill) => bodyOf(workspace, skill) ?? []),
        ...referenceItems(workspace, path),
      ].filter(({ load }) => load !== "always"),
  };
});

/** For each file, the tools that no agent in the scope owns. */
export function unownedToolAccounts(workspace: Workspace, { files }: Scope): Account[] {
  const agents = files.flatMap((path) => unlessUnreadable(() => agentAt(workspace, path)) ?? []);
  const inCode = files
    .filter(isToolLanguage)
    .flatMap((path) => unlessUnreadable(() => codeAccountsIn(workspace, path)) ?? []);
  const given = [
    ...agents.flatMap(({ tools }) => tools.map(({ tool }) => tool)),
    ...inCode.flatMap((each) => each.owned),
  ];
  const owned = new Set(given.map(placeOf));
  return files.flatMap((path): Account[] => {
    const tools = unlessUnreadable(() => toolsDeclaredIn(workspace, path)) ?? [];
    const standing = distinct(tools.filter(({ tool }) => !owned.has(placeOf(tool))));
    if (standing.length === 0) return [];
    const heading = headingFor(workspace, "tools", path, relative(rootOf(workspace, path), path));
    return [{ ...heading, standing, later: () => [], notes: [] }];
  });
}

/** For an account that one file declares. */
function headingFor(
  workspace: Workspace,
  kind: Account["kind"],
  path: string,
  name: string,
): Omit<Account, "standing" | "later" | "notes"> {
  const { window, model, tokenizer } = settingsFor(workspace, path);
  return { id: `${kind}:${portablePath(workspace, path)}`, kind, name, path, window, model, tokenizer };
}
