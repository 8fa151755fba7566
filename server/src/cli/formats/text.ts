import { quantity } from "../../../../shared/src/format";
import { SEVERITIES, type Severity } from "../../../../shared/src/rules";
import { countChecked, type Finding } from "../../api/findings";
import { hasAutomaticFix } from "../../api/fixes";
import type { Project } from "../project";
import { colors, printable } from "../terminal";
import { locationOf } from "./location";

const PAINT: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  hint: colors.blue,
};

export function textFormat(findings: readonly Finding[], project: Project, since?: string): string {
  const found = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count > 0 ? quantity(count, severity) : [];
  });
  const when = since === undefined ? "" : ` new or worse since ${printable(since)},`;
  const summary = `${colors.bold(found.join(", ") || "No findings")}${when} in ${describeChecked(project)}.`;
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

function describeChecked(project: Project): string {
  const { skills, instructions, tools } = countChecked(project);
  return `${quantity(skills, "skill")}, ${quantity(instructions, "instructions file")} and ${quantity(tools, "tool")}`;
}
