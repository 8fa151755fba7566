// What an editor shows in one file.
import { sumOf } from "../../../shared/src/collections";
import { asObject } from "../../../shared/src/objects";
import type { Tool } from "../code/tool";
import { isPromptInCode } from "../inventory/agents/codeAgents";
import { promptParts } from "../inventory/agents/promptParts";
import { descriptionTokens, isToolItem, type ToolItem } from "../inventory/agents/tools";
import { mainSections } from "../inventory/instructions/sectionSizes";
import type { Workspace } from "../project/workspace";
import type { Gauge } from "./gauges";

export { linksIn } from "../inventory/skills/fileLinks";
export { gaugesOn, type Gauge, type Reading } from "./gauges";
export { tokensIn } from "../inventory/item";
export { sectionSizes } from "../inventory/instructions/sectionSizes";
export { amount } from "../rules/excess";

export type Share = [label: string, tokens: number];

/** The tool that a gauge is about, if it is about one. */
export function toolOf({ item, account }: Gauge): Tool | undefined {
  return !account && isToolItem(item) ? item.tool : undefined;
}

/** Where a gauge's tokens go, the largest first. */
export function sharesOf(workspace: Workspace, { item, account, parts = [] }: Gauge): Share[] {
  const shares = (): Share[] => {
    if (parts.length > 0) {
      const first = item.kind === "prompt" ? "Prompt" : isToolItem(item) ? item.name : "This file";
      return [[first, item.size.tokens], ...parts.map((part): Share => [part.name, part.size.tokens])];
    }
    if (isToolItem(item)) return account ? [] : toolShares(item);
    if (isPromptInCode(item)) return promptParts(item);
    return item.kind.endsWith("-listing")
      ? []
      : mainSections(workspace, item.source.path).map(({ title, tokens }) => [title, tokens]);
  };
  return shares().sort(([, a], [, b]) => b - a);
}

function toolShares(item: ToolItem): Share[] {
  const { properties } = item.tool.descriptor.parameters;
  const description = descriptionTokens(item);
  const parameters = Object.entries(asObject(properties)).map(([name, schema]): Share => [
    `Schema: ${name}`,
    item.size.tokenizer.count(JSON.stringify({ [name]: schema }).slice(1, -1)),
  ]);
  const rest = item.size.tokens - description - sumOf(parameters, ([, tokens]) => tokens);
  return [["Description", description], ...parameters, ["Name and the rest of the schema", Math.max(rest, 0)]];
}
