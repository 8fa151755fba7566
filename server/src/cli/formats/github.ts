import type { Severity } from "../../../../shared/src/rules";
import type { Finding } from "../../rules/rule";
import { locationOf } from "./location";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", hint: "notice" };

/** GitHub Actions workflow commands, which become annotations. */
export function githubFormat(findings: readonly Finding[]): string {
  return findings
    .map((finding) => {
      const { path, line, column, endLine, endColumn } = locationOf(finding);
      // GitHub refuses columns on an annotation of several lines.
      const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
      const file = path.replace(/[%\r\n:,]/g, encodeURIComponent);
      const message = finding.message.replace(/[%\r\n]/g, encodeURIComponent);
      return `::${COMMANDS[finding.severity]} file=${file},line=${line},endLine=${endLine}${columns},title=${finding.rule}::${message}\n`;
    })
    .join("");
}
