import { unlessUnreadable } from "../errors";
import { relative } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import type { Account, Scope } from "./account";
import { agentAt } from "./agents";
import { portablePath } from "./item";
import { listingItemOf } from "./listings";
import { referenceItems } from "./references";
import { bodyOf, skillAt } from "./skills";
import { distinct, toolsDeclaredIn } from "./tools";

export function agentAccounts(workspace: Workspace, { files }: Scope): Account[] {
  return files.flatMap((path) => unlessUnreadable(() => agentAccountAt(workspace, path)) ?? []);
}

export const agentAccountAt = query((workspace, path): Account | undefined => {
  const agent = agentAt(workspace, path);
  if (!agent) return undefined;
  const { name, body, references, tools, skills, unseen } = agent;
  // A subagent's line is paid for by the agent that may call it.
  const listed = skillAt(workspace, path) ? [path, ...skills] : skills;
  const items = [...listed.flatMap((skill) => listingItemOf(workspace, skill) ?? []), body, ...references, ...tools];
  return {
    ...headingFor(workspace, "agent", path, name),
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
  const owned = new Set(agents.flatMap(({ tools }) => tools.map(({ tool }) => tool)));
  return files.flatMap((path): Account[] => {
    const tools = unlessUnreadable(() => toolsDeclaredIn(workspace, path)) ?? [];
    const standing = distinct(tools.filter(({ tool }) => !owned.has(tool)));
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
