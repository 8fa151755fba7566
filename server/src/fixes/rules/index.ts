import type { Finding } from "../../rules/rule";
import type { Workspace } from "../../project/workspace";
import { allowanceFor } from "../allowSize";
import type { Fix, RuleFixes } from "../fix";
import { sparingForeignFiles } from "../foreignFiles";
import { ownFixOf } from "../ownFix";
import { oversizedDocstring } from "./oversizedDocstring";
import { oversizedInstructions } from "./oversizedInstructions";
import { oversizedOverhead } from "./oversizedOverhead";
import { oversizedReference } from "./oversizedReference";
import { oversizedSkillBody } from "./oversizedSkillBody";
import { unknownContextMode } from "./unknownContextMode";

/** A rule whose findings carry their own fix, as plain data, needs no line here. */
const RULE_FIXES: Record<string, RuleFixes> = {
  "oversized-skill-body": oversizedSkillBody,
  "oversized-reference": oversizedReference,
  "oversized-docstring": oversizedDocstring,
  "oversized-instructions": oversizedInstructions,
  "oversized-overhead": oversizedOverhead,
  "unknown-context-mode": unknownContextMode,
};

/** The fixes that `fix` makes for a finding. */
export function automaticFixesFor(workspace: Workspace, finding: Finding): Fix[] {
  return [
    ...(finding.fix?.isAutomatic ? ownFixOf(workspace, finding) : []),
    ...(RULE_FIXES[finding.rule]?.automatic?.(workspace, finding) ?? []),
  ].map((fix) => sparingForeignFiles(workspace, fix));
}

/** Those, and the ones that only an editor offers. */
export function fixesFor(workspace: Workspace, finding: Finding): Fix[] {
  return [
    ...automaticFixesFor(workspace, finding),
    ...(finding.fix?.isAutomatic ? [] : ownFixOf(workspace, finding)),
    ...(RULE_FIXES[finding.rule]?.byChoice?.(workspace, finding) ?? []),
    ...allowanceFor(workspace, finding),
  ];
}
