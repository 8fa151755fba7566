import { version } from "../../../../package.json";
import type { Severity } from "../../../../shared/src/rules";
import { RULES } from "../../rules/findings";
import type { Finding } from "../../rules/rule";
import { locationOf } from "./location";

const LEVELS: Record<Severity, string> = { error: "error", warning: "warning", hint: "note" };

export function sarifFormat(findings: readonly Finding[]): string {
  const rules = RULES.map(({ id, summary }) => ({ id, shortDescription: { text: summary } }));
  const run = {
    tool: { driver: { name: "context-budget", version, rules } },
    columnKind: "utf16CodeUnits",
    results: findings.map(resultOf),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function resultOf(finding: Finding): object {
  const { path, line, column, endLine, endColumn } = locationOf(finding);
  const physicalLocation = {
    artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/") },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
  return {
    ruleId: finding.rule,
    ruleIndex: RULES.findIndex(({ id }) => id === finding.rule),
    level: LEVELS[finding.severity],
    // In SARIF's plain text, square brackets would start a link.
    message: { text: finding.message.replace(/[[\]]/g, "\\$&") },
    locations: [{ physicalLocation }],
  };
}
