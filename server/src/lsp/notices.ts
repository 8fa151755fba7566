import { NOTICES, type Notice } from "../../../shared/src/messages";
import { dirname } from "../api/files";
import { shortName } from "../api/fixes";
import { configurationIn, configuredFoldersUnder } from "../api/settingsFiles";
import { pathOf } from "./locations";
import type { Session } from "./session";

export function registerNotices(session: Session): void {
  session.connection.onRequest(NOTICES, async (): Promise<Notice[]> => {
    await session.configured;
    const inFiles = configurationsInUse(session).flatMap(({ path, problems, warnings }) =>
      [...problems, ...warnings].map(({ message, span }) => ({
        message: `${shortName(session.workspace, path)}: ${message}`,
        place: { uri: session.uriOf(path), line: session.workspace.read(path)?.positionAt(span.start).line ?? 0 },
      })),
    );
    return [...inFiles, ...session.settingProblems];
  });
}

type ConfigurationFile = NonNullable<ReturnType<typeof configurationIn>>;

/** Those behind any figure on show: of a root or an open file and, once closed files have figures, all the others. */
export function configurationsInUse({ workspace, documents, display, showsAccounts }: Session): ConfigurationFile[] {
  const { roots } = workspace.options;
  const open = documents.keys().flatMap((uri) => pathOf(uri) ?? []);
  const searched = showsAccounts || display.diagnostics.scope === "workspace" ? roots : [];
  const folders = new Set([
    ...roots,
    ...open.map(dirname),
    ...searched.flatMap((root) => configuredFoldersUnder(workspace, root)),
  ]);
  return [...new Set([...folders].flatMap((folder) => configurationIn(workspace, folder) ?? []))];
}
