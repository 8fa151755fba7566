import {
  Emitter,
  LSPErrorCodes,
  ResponseError,
  TextDocuments,
  type CancellationToken,
  type ClientCapabilities,
  type CodeLens,
  type Connection,
  type ServerCapabilities,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { FIGURES_CHANGED, type Notice } from "../../../shared/src/messages";
import { causeOf, describeFailure, InputError } from "../api/errors";
import { WatchedDisk, type FileSystem, type SourceText, type Workspace } from "../api/files";
import { newWorkspace } from "../api/project";
import { DEFAULT_DISPLAY } from "./editorSettings";
import { pathOf, uriOf } from "./locations";
import { asText } from "./plainText";
import { signalOf } from "./cancellation";

/** VS Code clips a notification to one line unless it has a button. */
const DISMISS = { title: "OK" };

/** What the server's features share. Each feature has a `register…(session)` that adds itself. */
export class Session {
  readonly disk: WatchedDisk;
  readonly workspace: Workspace;
  readonly documents = new TextDocuments(TextDocument);
  /** Features add what they provide before `initialize`. */
  readonly capabilities: ServerCapabilities = {};
  /** Handlers of `workspace/executeCommand`, by command. */
  readonly commands = new Map<string, (...args: never[]) => unknown>();
  /** Each runs inside `answer`. */
  readonly lensProviders: ((source: SourceText) => CodeLens[])[] = [];
  /** Fires after any change of text, disk or settings. */
  readonly changed = new Emitter<void>();

  client: ClientCapabilities = {};
  /** Whether workspace code may run. */
  trusted = false;
  display = DEFAULT_DISPLAY;
  /** What is wrong with the editor's settings. */
  settingProblems: Notice[] = [];
  /** Whether the editor has shown figures for files that are not open. */
  showsAccounts = false;
  /** Settles once the editor's settings are known. */
  configured: Promise<void> = Promise.resolve();
  private turns = Promise.resolve();

  constructor(
    readonly connection: Connection,
    fileSystem: FileSystem,
  ) {
    this.disk = new WatchedDisk(fileSystem);
    this.workspace = newWorkspace(fileSystem, {}, this.disk);
  }

  /** The editor's own document for a path, if it is open. */
  openDocument(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => pathOf(uri) === path);
  }

  /** As the editor spells it, since editors compare URIs as text. */
  uriOf(path: string): string {
    return this.openDocument(path)?.uri ?? uriOf(path);
  }

  /** For a request whose failure the editor shows to the user. */
  handle<Params>(method: string, answer: (params: Params, signal: AbortSignal) => unknown): void {
    this.connection.onRequest(method, async (params: Params, token: CancellationToken) => {
      try {
        return await answer(params, signalOf(token));
      } catch (error) {
        const code = token.isCancellationRequested ? LSPErrorCodes.RequestCancelled : LSPErrorCodes.RequestFailed;
        throw new ResponseError(code, describeFailure(error));
      }
    });
  }

  /** Answers a request about one file. `ask` may run twice. A failure is logged, not shown on each keystroke. */
  async answer<Answer>(uri: string, ask: (source: SourceText) => Answer): Promise<Answer | null> {
    await this.configured;
    const path = pathOf(uri);
    try {
      return await this.workspace.settle(() => {
        const source = path === undefined ? undefined : this.workspace.read(path);
        return source ? ask(source) : null;
      });
    } catch (error) {
      this.connection.console.error(`${uri}: ${causeOf(error)}`);
      return null;
    }
  }

  /** Has the editor ask again for the figures that it shows. */
  refreshViews(): void {
    const { connection, client } = this;
    const requests = [connection.sendNotification(FIGURES_CHANGED)];
    if (client.workspace?.codeLens?.refreshSupport) requests.push(connection.sendRequest("workspace/codeLens/refresh"));
    if (client.workspace?.inlayHint?.refreshSupport) requests.push(connection.languages.inlayHint.refresh());
    this.inBackground(Promise.all(requests));
  }

  /** One at a time, so that no change is planned while another's files may still be taken back. A failure is shown. */
  inTurn(work: () => Promise<void>): Promise<void> {
    return (this.turns = this.turns.then(work).catch((error: unknown) => {
      const message = error instanceof InputError ? error.message : `Context Budget failed: ${causeOf(error)}`;
      this.inBackground(this.connection.window.showErrorMessage(asText(message), DISMISS));
    }));
  }

  tell(notes: readonly string[]): void {
    for (const note of notes) {
      this.connection.console.info(note);
      this.inBackground(this.connection.window.showInformationMessage(asText(note), DISMISS));
    }
  }

  /** For work that nothing waits for. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.connection.console.error(causeOf(error)));
  }
}
