import {
  Emitter,
  TextDocuments,
  type ClientCapabilities,
  type CodeLens,
  type Connection,
  type ServerCapabilities,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { causeOf } from "../api/errors";
import type { SourceText, Workspace } from "../api/files";
import { DEFAULT_DISPLAY } from "./editorSettings";
import { pathOf, uriOf } from "./locations";

/** What the server's features share. Each feature has a `register…(session)` that adds itself. */
export class Session {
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
  /** What is wrong with the editor's settings, a sentence each. */
  settingProblems: string[] = [];
  /** Settles once the editor's settings are known. */
  configured: Promise<void> = Promise.resolve();

  constructor(
    readonly connection: Connection,
    readonly workspace: Workspace,
  ) {}

  /** The editor's own document for a path, if it is open. */
  openDocument(path: string): TextDocument | undefined {
    return this.documents.all().find(({ uri }) => pathOf(uri) === path);
  }

  /** As the editor spells it, since editors compare URIs as text. */
  uriOf(path: string): string {
    return this.openDocument(path)?.uri ?? uriOf(path);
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

  /** For work that nothing waits for. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.connection.console.error(causeOf(error)));
  }
}
