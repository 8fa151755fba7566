import type { CodeLens } from "vscode-languageserver";
import { gaugesOn, toolOf, type Gauge } from "../api/figures";
import type { SourceText } from "../api/files";
import { describeGauge, isOver, labelledGauge } from "./gaugeText";
import { lensAt } from "./locations";
import type { Session } from "./session";

export function registerLenses(session: Session): void {
  session.capabilities.codeLensProvider = {};
  session.lensProviders.push((source) =>
    gaugesOn(session.workspace, source.path).map((gauge) => lensOf(source, gauge)),
  );
  session.connection.onCodeLens(({ textDocument }) =>
    session.answer(textDocument.uri, (source) =>
      session.display.codeLens.enabled ? session.lensProviders.flatMap((provide) => provide(source)) : [],
    ),
  );
}

function lensOf(source: SourceText, gauge: Gauge): CodeLens {
  const { item, anchor, label } = gauge;
  const tool = toolOf(gauge);
  // Over an entry or a tool, the next line already has the name. Several agents may be made tools of on one line.
  const isNamedBelow = label === item.name && !tool?.isAgent;
  const title = isNamedBelow ? describeGauge(gauge) : labelledGauge(gauge);
  return lensAt(source, tool?.span.start ?? anchor.start, isOver(gauge) ? `⚠ ${title}` : title);
}
