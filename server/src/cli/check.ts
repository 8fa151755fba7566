import { quantity } from "../../../shared/src/format";
import { InputError } from "../api/errors";
import { checkProject } from "../api/findings";
import type { ProjectFlags } from "../api/project";
import { githubFormat } from "./formats/github";
import { jsonFormat } from "./formats/json";
import { sarifFormat } from "./formats/sarif";
import { textFormat } from "./formats/text";
import { openEarlier, openProject } from "./project";
import { print, printAside } from "./terminal";

export interface CheckFlags extends ProjectFlags {
  format: keyof typeof FORMATS;
  maxWarnings?: number;
  since?: string;
  maxGrowth?: number;
}

const FORMATS = { text: textFormat, json: jsonFormat, sarif: sarifFormat, github: githubFormat };

/** Gives the exit status. */
export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const { format, maxGrowth, maxWarnings = Infinity } = flags;
  if (maxGrowth !== undefined && flags.since === undefined) {
    throw new InputError("--max-growth needs a commit to compare with: add --since, as in --since origin/main");
  }
  const project = openProject(paths, flags);
  const since = flags.since === undefined ? undefined : openEarlier(project, flags.since);
  const findings = await checkProject(project, { countsAll: format === "json", since, maxGrowth });
  print(await FORMATS[format](findings, project, flags.since), format);

  const warnings = findings.filter(({ severity }) => severity === "warning").length;
  if (warnings > maxWarnings)
    printAside(`${quantity(warnings, "warning")}, and --max-warnings allows ${maxWarnings}.\n`);
  return warnings > maxWarnings || findings.some(({ severity }) => severity === "error") ? 1 : 0;
}
