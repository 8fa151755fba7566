import { quantity } from "../../../shared/src/format";
import { unlessUnreadable } from "../inventory/fileItems";
import { tokensIn } from "../inventory/item";
import { referenceItems } from "../inventory/references";
import { findingsFrom, findingsOf } from "../rules/findings";
import type { CheckFlags } from "./checkCommand";
import { countedAhead } from "./countAhead";
import { githubFormat } from "./formats/github";
import { jsonFormat } from "./formats/json";
import { sarifFormat } from "./formats/sarif";
import { textFormat } from "./formats/text";
import { openProject } from "./project";

const FORMATS = { text: textFormat, json: jsonFormat, sarif: sarifFormat, github: githubFormat };

/** Gives the exit status. */
export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const project = openProject(paths, flags);
  const { workspace, files } = project;
  const listsItems = flags.format === "json";
  for await (const path of countedAhead(project, listsItems)) {
    await workspace.settle(() => findingsFrom(workspace, path));
    if (listsItems) unlessUnreadable(() => tokensIn(referenceItems(workspace, path)));
  }
  const findings = await workspace.settle(() => findingsOf(workspace, files));
  process.stdout.write(await workspace.settle(() => FORMATS[flags.format](findings, project)));

  const warnings = findings.filter(({ severity }) => severity === "warning").length;
  const tooManyWarnings = warnings > (flags.maxWarnings ?? Infinity);
  if (tooManyWarnings) {
    process.stderr.write(`${quantity(warnings, "warning")}, and --max-warnings allows ${flags.maxWarnings}.\n`);
  }
  return tooManyWarnings || findings.some(({ severity }) => severity === "error") ? 1 : 0;
}
