// Runs in Node, for `simulate --format html`. The page has its figures with scripts off, as in a mail's preview.
import { createHash } from "node:crypto";
import { renderToString } from "preact-render-to-string";
import { quantity } from "../../shared/src/format";
import { listSettings, type Settings } from "../../shared/src/settingsTree";
import type { ShownReport } from "../../shared/src/shownReport";
import { baseName } from "./views/figures";
import { Report } from "./views/reportView";

/** One self-contained page, which may load nothing. */
export function reportDocument(report: ShownReport, policy: Settings, script: string, style: string): string {
  const security = `default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}`;
  const files = [...new Set(report.conversations.map(({ path }) => path))];
  const title = `Replay of ${files.length === 1 ? baseName(files[0]!) : quantity(files.length, "recording")}`;
  const settings = listSettings(policy);
  const json = JSON.stringify(report).replaceAll("<", "\\u003c");
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={security} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>
        <header>
          <h1>{title}</h1>
          <p id="policy">
            {settings.length > 0 ? <span class="muted">Policy</span> : "No policy: the calls are only observed."}
            {settings.map((setting) => [" ", <code>{setting}</code>])}
          </p>
          <noscript class="muted">
            The chart needs scripts, which are off. The page loads nothing from the network.
          </noscript>
        </header>
        <main>
          <Report report={report} />
        </main>
        <script id="report" type="application/json" dangerouslySetInnerHTML={{ __html: json }} />
        <script dangerouslySetInnerHTML={{ __html: script }} />
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
