import { version } from "../../../../package.json";
import { asJson } from "../../../../shared/src/format";
import type { Severity } from "../../../../shared/src/rules";
import { RULE_SUMMARIES, type Finding } from "../../api/findings";
import type { Project } from "../project";
import { locationOf, pathInRepository } from "./location";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", hint: "note" };

export function sarifFormat(findings: readonly Finding[], project: Project): string {
  const show = pathInRepository(project);
  const rules = RULE_SUMMARIES.map(({ id, summary }) => ({ id, shortDescription: { text: summary } }));
  const run = {
    tool: { driver: { name: "context-budget", version, rules } },
    columnKind: "utf16CodeUnits",
    results: findings.map((finding) => resultOf(finding, show)),
  };
  return asJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function resultOf(finding: Finding, show: (path: string) => string): object {
  const { path, line, column, endLine, endColumn } = locationOf(finding, show);
  const physicalLocation = {
    artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_SUMMARIES.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    // In SARIF's plain text, square brackets would start a link, and braces a placeholder.
    message: { text: finding.message.replace(/[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") },
    locations: [{ physicalLocation }],
  };
}
