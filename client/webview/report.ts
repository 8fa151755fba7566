// The script of `simulate --format html`, which puts the report in the page as JSON.
import "./report.css";
import type { ShownReport } from "../../shared/src/shownReport";
import { h } from "./dom";
import { ReportView } from "./views/reportView";

const view = new ReportView();
document.querySelector("main")!.append(h("div", {}, view.overview, view.details));
view.show(JSON.parse(document.getElementById("report")!.textContent) as ShownReport);
