import { itemsFrom, unlessUnreadable } from "../../inventory/fileItems";
import { summaryOf, type Item } from "../../inventory/item";
import { isToolItem, type ToolItem } from "../../inventory/tools";
import type { Finding } from "../../rules/rule";
import { shownPath, type Project } from "../project";
import { locationOf } from "./location";

export function jsonFormat(findings: readonly Finding[], project: Project): string {
  const report = {
    version: 1,
    items: distinctItems(project).map((item) => ({
      ...summaryOf(item),
      path: shownPath(item.source.path),
      tokenizer: item.size.tokenizer.name,
      ...(isToolItem(item) && toolFields(item)),
    })),
    findings: findings.map((finding) => {
      const { rule, severity, message, excess } = finding;
      const { path, line, column } = locationOf(finding);
      const { unit, limit, observed } = excess ?? {};
      return { rule, severity, path, line, column, message, unit, limit, observed };
    }),
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}

function toolFields({ tool: { framework, descriptor, unresolved } }: ToolItem): object {
  return { framework, descriptor, ...(unresolved.length > 0 && { unresolved }) };
}

/** A file that several others bring in is one item for each way in which it loads. */
function distinctItems({ workspace, files }: Project): Item[] {
  const items = new Map<string, Item>();
  for (const item of files.flatMap((path) => unlessUnreadable(() => itemsFrom(workspace, path)) ?? [])) {
    const { kind, source, span, load, name } = item;
    const key = [kind, workspace.realPath(source.path), span.start, load, kind === "tool" ? name : ""].join("\0");
    if (!items.has(key)) items.set(key, item);
  }
  return [...items.values()];
}
