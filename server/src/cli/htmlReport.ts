import { createHash } from "node:crypto";
import { quantity } from "../../../shared/src/format";
import type { ReplayReport } from "../../../shared/src/replay";
import { listSettings, type Settings } from "../../../shared/src/settingsTree";
import { shownReport } from "../../../shared/src/shownReport";
import { nameOf, readPackageFile } from "../api/files";

/** One self-contained page. It may load nothing, and `shownReport` keeps the recording's text out of it. */
export function htmlReport(report: ReplayReport, policy: Settings): string {
  const [script, style] = ["js", "css"].map((type) => readPackageFile(`dist/report.${type}`).toString());
  const security = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${hashOf(script!)}; style-src ${hashOf(style!)}`;
  const files = [...new Set(report.transcripts.map(({ path }) => path))];
  const title = escapeHtml(`Replay of ${files.length === 1 ? nameOf(files[0]!) : quantity(files.length, "recording")}`);
  const settings = listSettings(policy).map((setting) => `<code>${escapeHtml(setting)}</code>`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${security}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${style}</style>
</head>
<body>
<header>
<h1>${title}</h1>
<p id="policy">${settings.length > 0 ? `<span class="muted">Policy</span> ${settings.join(" ")}` : "No policy: the calls are only observed."}</p>
</header>
<main><noscript>This report draws itself with JavaScript. It loads nothing from the network.</noscript></main>
<script id="report" type="application/json">${JSON.stringify(shownReport(report)).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
