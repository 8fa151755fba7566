import { skillAt } from "../inventory/skills";
import type { Finding } from "../rules/rule";
import type { Workspace } from "../workspace/workspace";

export type RemedyKind = "fit" | "shorten" | "quote";

/** Which fix answers a finding. Apart from `remedies.ts`, so that `check` can ask without loading the fixes. */
export function remedyKindOf(workspace: Workspace, { rule, checkedPath, span }: Finding): RemedyKind | undefined {
  if (rule === "oversized-skill-body" || rule === "oversized-reference") return "fit";
  if (rule === "oversized-docstring") return "shorten";
  const isColon =
    rule === "invalid-frontmatter" && skillAt(workspace, checkedPath)?.description?.colonAt === span.start;
  return isColon || rule === "truncated-description" ? "quote" : undefined;
}
