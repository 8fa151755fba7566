import type { InlayHint } from "vscode-languageserver";
import { quantity } from "../../../shared/src/format";
import { hedgeOf } from "../../../shared/src/items";
import { gaugesOn, sectionSizes } from "../api/figures";
import type { SourceText, Span, Workspace } from "../api/files";
import { holds, spanOf } from "./locations";
import type { Session } from "./session";

export function registerInlayHints(session: Session): void {
  session.capabilities.inlayHintProvider = true;
  session.connection.languages.inlayHint.on(({ textDocument, range }) =>
    session.answer(textDocument.uri, (source) =>
      session.display.inlayHints.enabled ? hintsIn(session.workspace, source, spanOf(source, range)) : [],
    ),
  );
}

function hintsIn(workspace: Workspace, source: SourceText, visible: Span): InlayHint[] {
  if (gaugesOn(workspace, source.path).length === 0) return [];
  return sectionSizes(workspace, source.path)
    .map((section) => ({ ...section, end: source.lineAround(section.heading.start).end }))
    .filter(({ end }) => holds(visible, end))
    .map(({ end, tokens, ownTokens, tokenizer }) => ({
      position: source.positionAt(end),
      label: `${hedgeOf(tokenizer)}${quantity(tokens, "token")}`,
      tooltip: `${tokens > ownTokens ? "With its subsections, counted" : "Counted"} with ${tokenizer.name}`,
      paddingLeft: true,
    }));
}
