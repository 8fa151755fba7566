import { FILE_STATUS, type FileStatus } from "../../../shared/src/messages";
import { gaugesOn, type Gauge } from "../api/figures";
import { describeGauge, describeReading, isOver } from "./gaugeText";
import type { Session } from "./session";

const MOST_DETAILS = 12;

export function registerStatus(session: Session): void {
  session.connection.onRequest(FILE_STATUS, ({ uri }: { uri: string }) =>
    session.answer(uri, ({ path }) => statusOf(gaugesOn(session.workspace, path))),
  );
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
    details: [
      ...fullestFirst.map((gauge) => `${gauge.label}: ${describeGauge(gauge)}`),
      `Counted with ${fullest.gauge.item.size.tokenizer.name}`,
    ],
  };
}
