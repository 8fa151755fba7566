import type { Severity } from "../../../../shared/src/rules";
import type { Finding } from "../../api/findings";
import type { Project } from "../project";
import { printable } from "../terminal";
import { locationOf, pathInRepository } from "./location";

const COMMANDS: Record<Severity, string> = { error: "error", warning: "warning", hint: "notice" };

/** GitHub Actions workflow commands, which become annotations. */
export function githubFormat(findings: readonly Finding[], project: Project): string {
  const show = pathInRepository(project);
  return findings
    .map((finding) => {
      const { path, line, column, endLine, endColumn } = locationOf(finding, show);
      // GitHub refuses columns on an annotation of several lines.
      const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : "";
      const file = printable(path.replace(/[%\r\n:,]/g, encodeURIComponent));
      const message = printable(finding.message.replace(/[%\r\n]/g, encodeURIComponent));
      return `::${COMMANDS[finding.severity]} file=${file},line=${line},endLine=${endLine}${columns},title=${finding.rule}::${message}\n`;
    })
    .join("");
}
