import { isObject } from "../../../../shared/src/objects";
import type { ListingEntry, MeasuredPart, Runtime, Site } from "../runtime";

export interface SentPart {
  part: MeasuredPart;
  /** Above 0, and at most 1. */
  share: number;
}

type Rules = Pick<Runtime, "base" | "hiding">;
type Listed = readonly Pick<ListingEntry, "kind" | "name">[];

/** The model whose measured sizes stand for a site's. */
export function measuredModelOf({ base }: Rules, { model }: Site): string | undefined {
  const name = model?.toLowerCase().replace(/^.*\/|\[1m\]$|[-@]20\d{6}$/g, "");
  return base && name && (Object.hasOwn(base.measured.models, name) ? name : base.modelLike(name));
}

/** The runtime's own tools, skills and subagents that are sent. One of `listed` takes the place of its namesake. */
export function builtInsOf(rules: Rules, site: Site, listed: Listed, parts = measuredFor(rules, site)): SentPart[] {
  const isReplaced = ({ kind, name }: MeasuredPart): boolean =>
    listed.some((each) => each.name === name && (each.kind === "command" ? "skill" : each.kind) === kind);
  return parts.flatMap((part) => {
    if (part.kind === "prompt" || isReplaced(part) || rules.hiding?.isHidden(part.kind, part.name, site)) return [];
    const share = rules.base!.shareOf?.(part, site) ?? Number(!part.isExtra);
    return share > 0 ? [{ part, share }] : [];
  });
}

/** Those, and the parts of its prompt. */
export function sentPartsOf(rules: Rules, site: Site, listed: Listed, parts = measuredFor(rules, site)): SentPart[] {
  const builtIns = builtInsOf(rules, site, listed, parts);
  const lists = (kind: string): boolean =>
    [...listed, ...builtIns.map(({ part }) => part)].some((each) => each.kind === kind);
  const sections = parts.filter(
    ({ kind, name }) => kind === "prompt" && (rules.base!.sections[name]?.isSent(site, lists) ?? true),
  );
  return [...sections.map((part) => ({ part, share: 1 })), ...builtIns];
}

export function measuredFor(rules: Rules, site: Site): MeasuredPart[] {
  const model = measuredModelOf(rules, site);
  return (model && rules.base!.measured.models[model]) || [];
}

/** A request's tools as JSON, by name, in any provider's form. One that waits for a search is not sent. */
export function toolsByName(tools: readonly unknown[]): [name: string, json: string][] {
  return tools.filter(isObject).flatMap((tool): [string, string][] => {
    const inner = tool.functionDeclarations ?? (tool.name === "functions" && tool.tools);
    if (Array.isArray(inner)) return toolsByName(inner);
    const { name = tool.type } = [tool.function, tool.custom].find(isObject) ?? tool;
    return tool.defer_loading ? [] : [[String(name), JSON.stringify(tool)]];
  });
}
