import { linksIn } from "../api/figures";
import { rangeOf } from "./locations";
import type { Session } from "./session";

export function registerLinks(session: Session): void {
  session.capabilities.documentLinkProvider = {};
  session.connection.onDocumentLinks(({ textDocument }) =>
    session.answer(textDocument.uri, (source) =>
      linksIn(session.workspace, source).map(({ span, path }) => ({
        range: rangeOf(source, span),
        target: session.uriOf(path),
      })),
    ),
  );
}
