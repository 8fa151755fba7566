import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  ResponseError,
  TextDocumentSyncKind,
  type ExecuteCommandParams,
  type InitializeParams,
  type InitializeResult,
} from "vscode-languageserver";
import { version } from "../../../package.json";
import { TRUST_GRANTED, type InitializationOptions } from "../../../shared/src/messages";
import { causeOf } from "../api/errors";
import { isWithin } from "../api/files";
import { readEditorSettings } from "./editorSettings";
import { pathOf, uriOf } from "./locations";
import { asText } from "./plainText";
import type { Session } from "./session";

const SECTION = "contextBudget";

const POLL_MS = 1000;
/** A large project takes several turns. */
const POLL_TURN_MS = 10;

/** Keeps the session's workspace in step with the editor: its folders, settings, buffers and files on disk. */
export function registerLifecycle(session: Session): void {
  const { connection } = session;
  connection.onInitialize((params) => initialize(session, params));
  connection.onInitialized(() => {
    followFolders(session, followSettings(session));
    followDisk(session);
  });
  connection.onNotification(TRUST_GRANTED, () => void (session.trusted = true));
  session.handle<ExecuteCommandParams>(ExecuteCommandRequest.method, ({ command, arguments: args = [] }) => {
    const run = session.commands.get(command);
    return run ? run(...(args as never[])) : new ResponseError(ErrorCodes.InvalidParams, `Unknown command ${command}`);
  });
  followBuffers(session);
}

/** An editor's watcher misses folders that are made while it runs, and all that is outside the workspace or behind a link. */
export function pollDisk({ disk, workspace, changed }: Session): void {
  setInterval(() => void (disk.update(workspace, POLL_TURN_MS) && changed.fire()), POLL_MS).unref();
}

function initialize(session: Session, params: InitializeParams): InitializeResult {
  session.client = params.capabilities;
  session.trusted = (params.initializationOptions as InitializationOptions | null | undefined)?.trusted === true;
  const folders = params.workspaceFolders ?? (params.rootUri ? [{ uri: params.rootUri }] : []);
  session.workspace.options = { ...session.workspace.options, roots: pathsOf(folders) };
  return {
    serverInfo: { name: "context-budget", version },
    capabilities: {
      ...session.capabilities,
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      executeCommandProvider: { commands: [...session.commands.keys()] },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
}

function followBuffers(session: Session): void {
  const { documents, workspace } = session;
  const update = (uri: string, text: string | undefined): void => {
    const path = pathOf(uri);
    if (path === undefined) return;
    workspace.setBuffer(path, text);
    session.changed.fire();
  };
  documents.onDidChangeContent(({ document }) => update(document.uri, document.getText()));
  documents.onDidSave(({ document }) => update(document.uri, document.getText()));
  documents.onDidClose(({ document }) => update(document.uri, undefined));
  documents.listen(session.connection);
}

function followDisk(session: Session): void {
  const { connection, documents, workspace } = session;
  const watches = session.client.workspace?.didChangeWatchedFiles?.dynamicRegistration;
  if (watches) {
    const watchers = [{ globPattern: "**/*" }];
    session.inBackground(connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }));
  }
  connection.onDidChangeWatchedFiles(({ changes }) => {
    const paths = pathsOf(changes).filter((path) => !/\/(?:\.git|node_modules)\//.test(path));
    if (paths.length === 0) return;
    workspace.changedOnDisk(paths);
    session.changed.fire();
  });

  // What no watcher covers is looked at again whenever a file is opened or saved.
  const lookAgain = (): void => {
    const watched = watches ? workspace.options.roots : [];
    workspace.rereadDisk((path) => !watched.some((root) => isWithin(root, path)));
    session.changed.fire();
  };
  documents.onDidOpen(lookAgain);
  documents.onDidSave(lookAgain);
}

function followFolders(session: Session, readSettingsAgain: () => void): void {
  const { connection, workspace } = session;
  if (!session.client.workspace?.workspaceFolders) return;
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    const kept = workspace.options.roots.filter((root) => !pathsOf(removed).includes(root));
    workspace.options = { ...workspace.options, roots: [...kept, ...pathsOf(added)] };
    workspace.changedOnDisk(pathsOf(added));
    readSettingsAgain();
  });
}

/** Gives a function that reads the settings again. */
function followSettings(session: Session): () => void {
  const { connection } = session;
  let pushed: unknown;
  if (session.client.workspace?.didChangeConfiguration?.dynamicRegistration) {
    session.inBackground(connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }));
  }
  connection.onDidChangeConfiguration(({ settings }) => {
    pushed = (settings as Record<string, unknown> | null)?.[SECTION];
    reconfigure(session, pushed);
  });
  reconfigure(session);
  return () => reconfigure(session, pushed);
}

/** `pushed` is what an editor that cannot be asked has sent. */
function reconfigure(session: Session, pushed?: unknown): void {
  const { connection, workspace } = session;
  const apply = async (): Promise<void> => {
    const scopes = ["", ...workspace.options.roots];
    const items = scopes.map((root) => ({ section: SECTION, ...(root && { scopeUri: uriOf(root) }) }));
    const sections: unknown[] | null = session.client.workspace?.configuration
      ? await connection.workspace.getConfiguration(items)
      : scopes.map(() => pushed);
    const settings = scopes.map((_, index) => readEditorSettings(sections?.[index]));
    const fallbacks = Object.fromEntries(scopes.map((root, index) => [root, settings[index]!.fallback]));
    session.display = settings[0]!.display;
    workspace.options = { ...workspace.options, fallbacks };
    const problems = settings.flatMap((each, index) =>
      each.problems.map(({ message, path }) => ({ message, setting: { path, root: items[index]!.scopeUri } })),
    );
    const fresh = problems.find(({ message }) => !session.settingProblems.some((known) => known.message === message));
    session.settingProblems = [...new Map(problems.map((each) => [each.message, each])).values()];
    if (fresh) connection.window.showWarningMessage(asText(fresh.message));
  };
  session.configured = apply()
    .catch((error: unknown) => void connection.window.showErrorMessage(causeOf(error)))
    .then(() => void session.changed.fire());
}

function pathsOf(located: readonly { uri: string }[]): string[] {
  return located.flatMap(({ uri }) => pathOf(uri) ?? []);
}
