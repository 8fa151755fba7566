import type { CodeLens, WorkDoneProgressServerReporter } from "vscode-languageserver";
import { formatPercent } from "../../../../shared/src/format";
import { describeUse, LAST_USAGE, MEASURE_USAGE, type UsageReport, type UsedItem } from "../../../../shared/src/usage";
import { gaugesOn } from "../../api/figures";
import { resolve, type SourceText } from "../../api/files";
import { Thread } from "../../api/threads";
import { usageQuestion, type UsageQuestion } from "../../api/usage";
import { signalOf } from "../cancellation";
import { rangeOf, uriOf } from "../locations";
import type { Session } from "../session";
import type { UsageJobs } from "./worker";

/** Uses and dollars in the tree and the lenses. The home folder is read only when the user runs the command. */
export function registerUsage(session: Session): void {
  const { connection, workspace } = session;
  /** Its items' paths are URIs. */
  let last: UsageReport | null = null;
  let byFile = new Map<string, UsedItem[]>();
  let running: Promise<UsageReport | null> | undefined;

  const measure = async (days: number | undefined): Promise<UsageReport | null> => {
    await session.configured;
    const [folder] = workspace.options.roots;
    if (!folder) throw new Error("Open a folder, so that its sessions can be found.");
    const progress = await connection.window.createWorkDoneProgress();
    progress.begin("Context Budget: reading this project's sessions", 0, undefined, true);
    const report = await usageQuestion(workspace, { folder, days })
      .then((question) => measureInThread(question, progress))
      .finally(() => progress.done());
    if (!report) return null;
    byFile = new Map();
    for (const item of report.items) {
      if (item.path === null) continue;
      const path = resolve(folder, item.path);
      byFile.set(workspace.realPath(path), [...(byFile.get(workspace.realPath(path)) ?? []), item]);
      item.path = uriOf(path);
    }
    last = report;
    session.changed.fire();
    return report;
  };

  session.commands.set(MEASURE_USAGE, ({ days }: { days?: number } = {}) => {
    return (running ??= measure(days).finally(() => (running = undefined)));
  });
  connection.onRequest(LAST_USAGE, () => last);
  session.lensProviders.push((source) =>
    (byFile.get(workspace.realPath(source.path)) ?? []).map((item) => lensOf(session, source, item)),
  );
}

/** Beside the item's own lens, or else at the top of its file. */
function lensOf({ workspace }: Session, source: SourceText, item: UsedItem): CodeLens {
  const start = gaugesOn(workspace, source.path).find((gauge) => gauge.item.kind === item.kind)?.anchor.start ?? 0;
  return { range: rangeOf(source, { start, end: start }), command: { title: describeUse(item), command: "" } };
}

/** Nothing, if the user cancels. The thread ends with the work, which frees all that it read. */
async function measureInThread(
  question: UsageQuestion,
  progress: WorkDoneProgressServerReporter,
): Promise<UsageReport | undefined> {
  const [thread, signal] = [new Thread<UsageJobs>("usageWorker"), signalOf(progress.token)];
  try {
    return await thread.run("measure", question, {
      signal,
      // VS Code's status bar has no bar to fill, and shows only the words.
      report: ({ fraction = 0 }) => progress.report(Math.floor(100 * fraction), formatPercent(fraction)),
    });
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    void thread.stop();
  }
}
