import { FILE_STATUS, type FileStatus } from "../../../shared/src/messages";
import { gaugesOn, type Gauge } from "../api/figures";
import { childPath, type Workspace } from "../api/files";
import { excessesAround } from "../api/overspending";
import { describeReading, isOver, labelledGauge } from "./gaugeText";
import type { Session } from "./session";

const MOST_DETAILS = 12;

export function registerStatus(session: Session): void {
  const { connection, workspace } = session;
  connection.onRequest(FILE_STATUS, async ({ uri }: { uri?: string }) => {
    if (uri) return session.answer(uri, ({ path }) => statusIn(workspace, [path], statusOf(gaugesOn(workspace, path))));
    await session.configured;
    const anyFiles = workspace.options.roots.map((root) => childPath(root, "AGENTS.md"));
    return workspace.settle(() => statusIn(workspace, anyFiles, null));
  });
}

/** A project that is over its budget says so, unless the file is over one of its own. */
function statusIn(workspace: Workspace, paths: readonly string[], own: FileStatus | null): FileStatus | null {
  const excesses = paths.flatMap((path) => excessesAround(workspace, path));
  if (excesses.length === 0) return own;
  const details = [...excesses.map((excess) => `${excess} on every call`), ...(own?.details ?? [])];
  return { text: own?.over ? own.text : excesses[0]!, over: true, details };
}

function statusOf(gauges: readonly Gauge[]): FileStatus | null {
  const readings = gauges
    .flatMap((gauge) =>
      gauge.readings.map((reading) => ({ gauge, reading, fullness: reading.observed / reading.limit })),
    )
    .sort(
      (a, b) => b.fullness - a.fullness || Number(b.reading.unit === "tokens") - Number(a.reading.unit === "tokens"),
    );
  const [fullest] = readings;
  if (!fullest) return null;
  const fullestFirst = [...new Set(readings.map(({ gauge }) => gauge))].slice(0, MOST_DETAILS);
  return {
    text: describeReading(fullest.reading, fullest.gauge),
    over: isOver(fullest.gauge),
    details: [...fullestFirst.map(labelledGauge), `Counted with ${fullest.gauge.item.size.tokenizer.name}`],
  };
}
