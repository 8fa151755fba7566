import v8 from "node:v8";
import { asJson, quantity } from "../../../../shared/src/format";
import { measureUsage, sessionFolders, usageQuestion } from "../../api/usage";
import { controlOf } from "../../api/threads";
import { absolutePath, cwd, openWorkspace } from "../project";
import { ProgressLine } from "../simulation/progress";
import { complain, printable } from "../terminal";
import { usageText } from "./text";

export interface UsageFlags {
  format: "text" | "json";
  days?: number;
  all?: boolean;
}

const MOST_NAMED = 10;

export async function usage(typedPaths: readonly string[], { format, days, all }: UsageFlags): Promise<string> {
  // V8 would take the objects of a session for long-lived, and make them where they stay as garbage for many more.
  v8.setFlagsFromString("--no-allocation-site-pretenuring");
  const question = await usageQuestion(openWorkspace(), { folder: cwd(), paths: typedPaths.map(absolutePath), days });
  const line = new ProgressLine();
  const report = await measureUsage(question, controlOf(line, "Reading sessions")).finally(() => line.clear());
  const named = all ? report.skipped : report.skipped.slice(0, MOST_NAMED);
  for (const { path, reason } of named) complain(`Skipped ${path}: ${reason}`);
  if (named.length < report.skipped.length)
    complain(`Skipped ${quantity(report.skipped.length - named.length, "more file")}.`);
  if (format === "json") return asJson(report);
  if (report.calls > 0) return usageText(report, all);
  const when = days === undefined ? "" : ` in the last ${quantity(days, "day")}`;
  if (typedPaths.length > 0) return `No call was made${when}.\n`;
  const folders = sessionFolders(question.home).map((folder) => `  ${printable(folder)}\n`);
  return `No session ran in ${printable(question.projects[0]!)}${when}. These folders were searched:\n${folders.join("")}`;
}
