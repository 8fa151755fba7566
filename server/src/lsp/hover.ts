import { MarkupKind, type Hover } from "vscode-languageserver";
import { escapeMarkdown as plain, formatNumber, formatPercent } from "../../../shared/src/format";
import { hedgeOf } from "../../../shared/src/items";
import { gaugesOn, sectionSizes, sharesOf, tokensIn, toolOf, type Gauge } from "../api/figures";
import type { SourceText, Workspace } from "../api/files";
import { jsonSchemaOf, keyPathAt, schemaFor, schemasAt } from "../api/settingsFiles";
import { describeGauge } from "./gaugeText";
import { holds, rangeOf } from "./locations";
import type { Session } from "./session";

const MOST_ROWS = 8;

export function registerHover(session: Session): void {
  session.capabilities.hoverProvider = true;
  session.connection.onHover(({ textDocument, position }) =>
    session.answer(textDocument.uri, (source) => {
      const offset = source.offsetAt(position);
      return settingHover(source, offset) ?? sizeHover(session.workspace, source, offset);
    }),
  );
}

function settingHover(source: SourceText, offset: number): Hover | undefined {
  const schema = schemaFor(source.path);
  const found = schema && keyPathAt(source.text, offset);
  const meaning = found?.isKey && schemasAt(jsonSchemaOf(schema!), found.path).find((each) => each.description);
  return meaning ? { contents: { kind: MarkupKind.PlainText, value: meaning.description! } } : undefined;
}

function sizeHover(workspace: Workspace, source: SourceText, offset: number): Hover | undefined {
  const gauges = gaugesOn(workspace, source.path);
  const anchored = gauges.find(({ anchor }) => holds(anchor, offset));
  // Any heading stands for the whole text, since that is where its section's tokens are shown.
  const whole = gauges.findLast(({ item }) => item.source.path === source.path && !item.kind.endsWith("-listing"));
  const heading = whole && sectionSizes(workspace, source.path).find((section) => holds(section.heading, offset));
  const gauge = anchored ?? (heading && whole);
  if (!gauge) return undefined;
  const value = describe(workspace, gauge);
  return {
    contents: { kind: MarkupKind.Markdown, value },
    range: rangeOf(source, anchored?.anchor ?? heading!.heading),
  };
}

function describe(workspace: Workspace, gauge: Gauge): string {
  const { item, label, parts = [] } = gauge;
  const total = tokensIn([item, ...parts]);
  const rows = sharesOf(workspace, gauge)
    .slice(0, MOST_ROWS)
    .map(([name, tokens]) => `| ${plain(name)} | ${formatNumber(tokens)} | ${formatPercent(tokens, total)} |`);
  const [tool, unresolved] = [toolOf(gauge), (!gauge.account && item.unresolved) || []];
  return [
    `**${plain(label)}**: ${describeGauge(gauge)}`,
    rows.length > 1 &&
      total > 0 &&
      ["| Where the tokens go | Tokens | &nbsp; Share |", "| :-- | --: | --: |", ...rows].join("\n"),
    readerTable(gauge),
    unresolved.length > 0 && `The source does not tell it all: ${plain(unresolved.join("; "))}.`,
    ...(gauge.account?.notes.map(plain) ?? []),
    `${tool ? `As ${[tool.framework, tool.releases].join(" ").trim()} sends it, counted` : "Counted"} with \`${item.size.tokenizer.name}\`. Other tokenizers differ.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Shown where some runtime's figure is not the file's own. */
function readerTable({ item, parts = [], sent = [] }: Gauge): string | undefined {
  const own = tokensIn([item, ...parts]);
  if (sent.every(({ items }) => tokensIn(items) === own)) return undefined;
  const rows = sent.map(({ reader: { runtime, tokenizer }, items }) => {
    return `| ${runtime.title} | ${hedgeOf(tokenizer)}${formatNumber(tokensIn(items))} | ${tokenizer.name} |`;
  });
  return ["| Sent to | Tokens | &nbsp; Tokenizer |", "| :-- | --: | --: |", ...rows].join("\n");
}
