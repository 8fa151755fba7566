import { NOTICES, type Notice } from "../../../shared/src/messages";
import { dirname, nameOf } from "../api/files";
import { configurationIn } from "../api/settingsFiles";
import { pathOf } from "./locations";
import type { Session } from "./session";

export function registerNotices(session: Session): void {
  session.connection.onRequest(NOTICES, async (): Promise<Notice[]> => {
    await session.configured;
    const inFiles = configurationsInUse(session).flatMap(({ path, problems }) =>
      problems.map(({ message, span }) => ({
        message: `${nameOf(path)}: ${message}`,
        place: { uri: session.uriOf(path), line: session.workspace.read(path)?.positionAt(span.start).line ?? 0 },
      })),
    );
    return [...inFiles, ...session.settingProblems.map((message) => ({ message }))];
  });
}

type ConfigurationFile = NonNullable<ReturnType<typeof configurationIn>>;

/** Those that govern a root, an open file or one of `files`. */
export function configurationsInUse(
  { workspace, documents }: Session,
  files: readonly string[] = [],
): ConfigurationFile[] {
  const open = documents.keys().flatMap((uri) => pathOf(uri) ?? []);
  const folders = new Set([...workspace.options.roots, ...[...open, ...files].map(dirname)]);
  return [...new Set([...folders].flatMap((folder) => configurationIn(workspace, folder) ?? []))];
}
