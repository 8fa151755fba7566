import { itemsOfProject, portableId, type Finding } from "../../api/findings";
import { shownPath, type Project } from "../project";
import { locationOf } from "./location";

export async function jsonFormat(findings: readonly Finding[], project: Project): Promise<string> {
  const report = {
    version: 1,
    items: (await itemsOfProject(project)).map((item) => ({ ...item, path: shownPath(item.path) })),
    findings: findings.map((finding) => {
      const { rule, severity, message, excess } = finding;
      const { path, line, column } = locationOf(finding);
      const { unit, limit, observed } = excess ?? {};
      return {
        id: portableId(project.workspace, finding),
        rule,
        severity,
        path,
        line,
        column,
        message,
        unit,
        limit,
        observed,
      };
    }),
  };
  return `${JSON.stringify(report, null, 2)}\n`;
}
