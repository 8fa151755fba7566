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
const RULE_FIXES: readonly RuleFixes[] = [
  oversizedSkillBody,
  oversizedReference,
  oversizedDocstring,
  oversizedInstructions,
  oversizedOverhead,
  unknownContextMode,
];

/** The fixes that `fix` makes for a finding. */
export function automaticFixesFor(workspace: Workspace, finding: Finding): Fix[] {
  return [
    ...(finding.fix?.isAutomatic ? ownFixOf(workspace, finding) : []),
    ...(listedFor(finding)?.automatic?.(workspace, finding) ?? []),
  ].map((fix) => sparingForeignFiles(workspace, fix));
}

/** Those, and the ones that only an editor offers. */
export function fixesFor(workspace: Workspace, finding: Finding): Fix[] {
  return [
    ...automaticFixesFor(workspace, finding),
    ...(finding.fix?.isAutomatic ? [] : ownFixOf(workspace, finding)),
    ...(listedFor(finding)?.byChoice?.(workspace, finding) ?? []),
    ...allowanceFor(workspace, finding),
  ];
}

function listedFor(finding: Finding): RuleFixes | undefined {
  return RULE_FIXES.find(({ rule }) => rule === finding.rule);
}
