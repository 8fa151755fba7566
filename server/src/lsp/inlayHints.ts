import type { InlayHint } from "vscode-languageserver";
import { quantity } from "../../../shared/src/format";
import { gaugesOn } from "../inventory/gauges";
import { sectionSizes } from "../inventory/sectionSizes";
import type { SourceText, Span } from "../text/sourceText";
import { settingsFor } from "../workspace/settings";
import type { Workspace } from "../workspace/workspace";
import { holds, spanOf } from "./locations";
import type { Session } from "./session";

export function registerInlayHints(session: Session): void {
  session.capabilities.inlayHintProvider = true;
  session.connection.languages.inlayHint.on(({ textDocument, range }) =>
    session.answer(textDocument.uri, (source) =>
      session.display.inlayHints ? hintsIn(session.workspace, source, spanOf(source, range)) : [],
    ),
  );
}

function hintsIn(workspace: Workspace, source: SourceText, visible: Span): InlayHint[] {
  if (gaugesOn(workspace, source.path).length === 0) return [];
  const { name } = settingsFor(workspace, source.path).tokenizer;
  return sectionSizes(workspace, source.path)
    .map((section) => ({ ...section, end: source.lineAround(section.heading.start).end }))
    .filter(({ end }) => holds(visible, end))
    .map(({ end, tokens, ownTokens }) => ({
      position: source.positionAt(end),
      label: `${name === "estimate" ? "about " : ""}${quantity(tokens, "token")}`,
      tooltip: `${tokens > ownTokens ? "With its subsections, counted" : "Counted"} with ${name}`,
      paddingLeft: true,
    }));
}
