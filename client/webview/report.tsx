// The script of `simulate --format html`. It brings the page that reportDocument.tsx wrote to life.
import "./report.css";
import { hydrate } from "preact";
import type { ShownReport } from "../../shared/src/shownReport";
import { Report } from "./views/reportView";

const report = JSON.parse(document.getElementById("report")!.textContent) as ShownReport;
hydrate(<Report report={report} />, document.querySelector("main")!);
