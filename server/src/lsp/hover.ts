import { MarkupKind, type Hover } from "vscode-languageserver";
import { formatNumber } from "../../../shared/src/format";
import { isObject } from "../../../shared/src/objects";
import { gaugesOn, type Gauge } from "../inventory/gauges";
import { tokensIn } from "../inventory/item";
import { sectionSizes } from "../inventory/sectionSizes";
import { descriptionTokens, isToolItem, type ToolItem } from "../inventory/tools";
import { jsonSchemaOf, schemasAt } from "../text/readSettings";
import type { SourceText } from "../text/sourceText";
import { keyPathAt } from "../text/yaml";
import type { Workspace } from "../workspace/workspace";
import { describeGauge } from "./gaugeText";
import { holds, rangeOf } from "./locations";
import type { Session } from "./session";
import { schemaFor } from "./settingsFiles";

const MOST_ROWS = 8;

type Share = [label: string, tokens: number];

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
  const whole = gauges.findLast(({ item }) => item.source.path === source.path && item.kind !== "skill-listing");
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
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_ROWS)
    .map(([name, tokens]) => `| ${plain(name)} | ${formatNumber(tokens)} | ${Math.round((100 * tokens) / total)}% |`);
  const unresolved = isToolItem(item) ? item.tool.unresolved : [];
  return [
    `**${plain(label)}**: ${describeGauge(gauge)}`,
    rows.length > 1 &&
      total > 0 &&
      ["| Where the tokens go | Tokens | &nbsp; Share |", "| :-- | --: | --: |", ...rows].join("\n"),
    unresolved.length > 0 && `The source does not tell it all: ${plain(unresolved.join("; "))}.`,
    `${isToolItem(item) ? `As ${item.tool.framework} sends it, counted` : "Counted"} with \`${item.size.tokenizer.name}\`. Other tokenizers differ.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function sharesOf(workspace: Workspace, { item, parts = [] }: Gauge): Share[] {
  if (isToolItem(item)) return toolShares(item);
  if (parts.length > 0)
    return [["This file", item.size.tokens], ...parts.map((part): Share => [part.name, part.size.tokens])];
  if (item.kind === "skill-listing") return [];
  // The top level that has several sections: a lone title holds everything, and says nothing.
  const sections = sectionSizes(workspace, item.source.path);
  const level = [1, 2, 3, 4, 5, 6].find((each) => sections.filter((section) => section.level <= each).length > 1) ?? 1;
  return sections
    .filter((section) => section.level <= level)
    .map((section) => [section.title, section.level < level ? section.ownTokens : section.tokens]);
}

function toolShares(item: ToolItem): Share[] {
  const { properties } = item.tool.descriptor.parameters;
  const description = descriptionTokens(item);
  const parameters = Object.entries(isObject(properties) ? properties : {}).map(([name, schema]): Share => [
    `Schema: ${name}`,
    item.size.tokenizer.count(JSON.stringify({ [name]: schema }).slice(1, -1)),
  ]);
  const rest = item.size.tokens - description - parameters.reduce((sum, [, tokens]) => sum + tokens, 0);
  return [["Description", description], ...parameters, ["Name and the rest of the schema", Math.max(rest, 0)]];
}

/** The user's text, with no Markdown, HTML or icon left in it. */
function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
