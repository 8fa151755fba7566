import { formatPercent } from "../../../shared/src/format";
import { describeUse, LAST_USAGE, MEASURE_USAGE, type UsageReport } from "../../../shared/src/usage";
import { InputError } from "../api/errors";
import { gaugesOn } from "../api/figures";
import { signalOf } from "./cancellation";
import { lensAt, uriOf } from "./locations";
import { asText } from "./plainText";
import type { Surveys } from "./plan/surveys";
import type { Session } from "./session";

/** Uses and dollars in the tree and the lenses. They come only once the user has run the command. */
export function registerUsage(session: Session, surveys: Surveys): void {
  const { connection, workspace } = session;
  let running: Promise<UsageReport | null> | undefined;
  const lastUsage = (): UsageReport | null => {
    const usage = surveys.latest?.usage;
    return usage
      ? { ...usage, items: usage.items.map((item) => ({ ...item, path: item.path && uriOf(item.path) })) }
      : null;
  };

  /** Nothing, if the user cancels. */
  const measure = async (days: number | undefined): Promise<UsageReport | null> => {
    await session.configured;
    if (workspace.options.roots.length === 0) throw new InputError("Open a folder, so that its sessions can be found.");
    const progress = await connection.window.createWorkDoneProgress();
    progress.begin("Context Budget: reading this project's sessions", 0, undefined, true);
    const signal = signalOf(progress.token);
    // VS Code's status bar has no bar to fill, and shows only the words.
    const report = ({ fraction = 0 }): void => progress.report(Math.floor(100 * fraction), formatPercent(fraction));
    await surveys.readSessions({ days }, { signal, report }).catch(() => undefined);
    progress.done();
    if (signal.aborted) return null;
    const { usage, plans } = surveys.latest!;
    if (!usage) throw new InputError(asText(plans.flatMap((each) => (each.plan ? [] : each.problem))[0]!));
    return lastUsage();
  };

  session.commands.set(MEASURE_USAGE, ({ days }: { days?: number } = {}) => {
    return (running ??= measure(days).finally(() => (running = undefined)));
  });
  connection.onRequest(LAST_USAGE, lastUsage);
  // Beside the item's own lens, or else at the top of its file.
  session.lensProviders.push((source) =>
    (surveys.latest?.usage?.items ?? [])
      .filter(({ path }) => path && workspace.isSameFile(path, source.path))
      .map((item) => {
        const gauge = gaugesOn(workspace, source.path).find((each) => each.item.kind === item.kind);
        return lensAt(source, gauge?.anchor.start ?? 0, describeUse(item));
      }),
  );
}
