import { asJson } from "../../../../shared/src/format";
import { itemsOfProject, portableId, type Finding } from "../../api/findings";
import { shownPath, type Project } from "../project";
import { locationOf } from "./location";

export async function jsonFormat(findings: readonly Finding[], project: Project): Promise<string> {
  const items = await itemsOfProject(project);
  return asJson({
    version: 1,
    items: items.map((item) => ({ ...item, path: shownPath(item.path) })),
    findings: findings.map((finding) => {
      const { rule, severity, message, excess } = finding;
      const { path, line, column } = locationOf(finding);
      const { unit, limit, observed } = excess ?? {};
      const id = portableId(project.workspace, finding);
      return { id, rule, severity, path, line, column, message, unit, limit, observed };
    }),
  });
}
