import { reportDocument } from "../../../client/webview/reportDocument";
import type { ReplayReport } from "../../../shared/src/replay";
import type { Settings } from "../../../shared/src/settingsTree";
import { shownReport } from "../../../shared/src/shownReport";
import { readPackageFile } from "../api/files";

/** `shownReport` keeps the recording's text out of the page. */
export function htmlReport(report: ReplayReport, policy: Settings): string {
  const bundled = (type: string): string => readPackageFile(`dist/report.${type}`).toString();
  return reportDocument(shownReport(report), policy, bundled("js"), bundled("css"));
}
