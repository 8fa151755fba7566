import { changesBetween } from "../../../../shared/src/changes";
import { asJson } from "../../../../shared/src/format";
import type { AccountSummary } from "../../../../shared/src/items";
import { reportOn, standingAccounts } from "../../api/accounts";
import { followLatestSessions } from "../../api/latestSessions";
import type { ProjectFlags } from "../../api/project";
import { openEarlier, openProject, shownPath } from "../project";
import { markdownReport } from "./markdown";
import { textReport } from "./text";
import { stepOf, type ShownReport } from "./wording";

export interface ReportFlags extends ProjectFlags {
  format: "text" | "json" | "markdown";
  all?: boolean;
  since?: string;
  user?: boolean;
}

export async function report(paths: readonly string[], flags: ReportFlags): Promise<string> {
  const { format, all = false, user = false, since: ref } = flags;
  const project = openProject(paths, flags);
  if (user) await followLatestSessions(project.workspace);
  const earlier = ref === undefined ? undefined : await standingAccounts(openEarlier(project, ref), user);
  const found = await reportOn(project, { user, standingOnly: format !== "json" && !all });
  const accounts = found.accounts.map(withShownPaths);
  const shown: ShownReport = {
    accounts,
    savings: found.savings.map((saving) => ({ ...withShownPath(saving), root: shownPath(saving.root) })),
    unread: found.unread.map(withShownPath),
    user,
    since: earlier && { ref: ref!, changes: changesBetween(earlier.map(withShownPaths), accounts) },
  };
  return format === "json" ? jsonReport(shown) : format === "markdown" ? markdownReport(shown) : textReport(shown, all);
}

function jsonReport({ accounts, savings, unread, user, since }: ShownReport): string {
  const changes = new Map(since?.changes.map((change) => [change.account.id, change]));
  const agents = accounts.map((account) => {
    const change = changes.get(account.id);
    changes.delete(account.id);
    return { ...account, ...(change && { since: { always: change.before, files: change.files } }) };
  });
  const advice = savings.map((saving) => ({ ...saving, isSure: true, how: stepOf(saving) }));
  const removed =
    since && [...changes.values()].map(({ account: { id, name }, before }) => ({ id, name, always: before }));
  return asJson({ version: 1, includes_user: user, agents, removed, savings: advice, unread });
}

function withShownPath<Placed extends { path: string }>(placed: Placed): Placed {
  return { ...placed, path: shownPath(placed.path) };
}

function withShownPaths(account: AccountSummary): AccountSummary {
  return { ...withShownPath(account), items: account.items.map(withShownPath) };
}
