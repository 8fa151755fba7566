import { quantity } from "../../../../shared/src/format";
import { SEVERITIES, type Severity } from "../../../../shared/src/rules";
import { agentAt } from "../../inventory/agents";
import { unlessUnreadable } from "../../inventory/fileItems";
import { instructionsAt } from "../../inventory/instructions";
import { skillAt } from "../../inventory/skills";
import { toolsDeclaredIn } from "../../inventory/tools";
import { hasAutomaticFix } from "../../api/fixes";
import type { Finding } from "../../rules/rule";
import type { Project } from "../project";
import { colors, printable } from "../terminal";
import { locationOf } from "./location";

const PAINT: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  hint: colors.blue,
};

export function textFormat(findings: readonly Finding[], project: Project): string {
  const counts = SEVERITIES.map((severity) => ({
    severity,
    count: findings.filter((finding) => finding.severity === severity).length,
  }));
  const found = counts.filter(({ count }) => count > 0).map(({ severity, count }) => quantity(count, severity));
  const summary = `${colors.bold(found.join(", ") || "No findings")} in ${describeChecked(project)}.`;
  const isFixable = findings.some((finding) => hasAutomaticFix(project.workspace, finding));
  const advice = isFixable ? " Preview the fixes with: context-budget fix --diff" : "";
  return `${findings.map(describeFinding).join("")}${findings.length > 0 ? "\n" : ""}${summary}${advice}\n`;
}

function describeFinding(finding: Finding): string {
  const { path, line, column } = locationOf(finding);
  const { severity, rule, message } = finding;
  const place = colors.bold(`${printable(path)}:${line}:${column}`);
  return `${place}: ${PAINT[severity](severity)} ${colors.dim(rule)}\n  ${printable(message)}\n`;
}

function describeChecked({ workspace, files }: Project): string {
  const count = (measure: (path: string) => number | boolean | undefined): number =>
    files.reduce((sum, path) => sum + Number(unlessUnreadable(() => measure(path)) ?? 0), 0);
  const skills = count((path) => skillAt(workspace, path)?.isAgentFile === false);
  const others = count((path) => !!agentAt(workspace, path) || instructionsAt(workspace, path).length > 0) - skills;
  const tools = count((path) => toolsDeclaredIn(workspace, path).length);
  return `${quantity(skills, "skill")}, ${quantity(others, "instructions file")} and ${quantity(tools, "tool")}`;
}
