import { EventEmitter, once } from "node:events";
import { PassThrough, type Readable, type Writable } from "node:stream";
import {
  createConnection,
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  type ClientCapabilities,
  type Diagnostic,
  type MessageConnection,
  type Position,
  type PublishDiagnosticsParams,
} from "vscode-languageserver/node";
import { uriOf } from "../../server/src/lsp/locations";
import { serve } from "../../server/src/lsp/server";
import type { FileSystem } from "../../server/src/files/disk";
import { resolve } from "../../server/src/files/paths";
import { memoryDisk, ROOT, type Files } from "./memoryWorkspace";

export interface ClientOptions {
  roots?: string[];
  capabilities?: ClientCapabilities;
  /** The `contextBudget` settings for a folder's URI. */
  settings?: (scopeUri?: string) => unknown;
}

const CAPABILITIES: ClientCapabilities = {
  workspace: {
    applyEdit: true,
    configuration: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
};

/** A server in this process, over files in memory. */
export function memoryServer(files: Files, options?: ClientOptions): Promise<TestClient & { disk: FileSystem }> {
  return serverOver(memoryDisk(files), options);
}

export async function serverOver(
  disk: FileSystem,
  options?: ClientOptions,
): Promise<TestClient & { disk: FileSystem }> {
  const [toServer, fromServer] = [new PassThrough(), new PassThrough()];
  serve(createConnection(new StreamMessageReader(toServer), new StreamMessageWriter(fromServer)), disk);
  return Object.assign(await TestClient.connect(fromServer, toServer, options), { disk });
}

/** Plays the editor. Paths are relative to the first root. */
export class TestClient {
  /** What the server has shown the user. */
  readonly messages: string[] = [];
  private readonly published = new Map<string, PublishDiagnosticsParams>();
  private readonly versions = new Map<string, number>();
  private readonly events = new EventEmitter();

  private constructor(
    readonly connection: MessageConnection,
    private readonly root: string,
  ) {}

  static async connect(input: Readable, output: Writable, options: ClientOptions = {}): Promise<TestClient> {
    const { roots = [ROOT], capabilities = CAPABILITIES, settings = (): null => null } = options;
    const connection = createMessageConnection(new StreamMessageReader(input), new StreamMessageWriter(output));
    const client = new TestClient(connection, roots[0] ?? ROOT);
    connection.onRequest(() => null);
    connection.onRequest("workspace/configuration", ({ items }: { items: { scopeUri?: string }[] }) =>
      items.map(({ scopeUri }) => settings(scopeUri)),
    );
    const show = ({ message }: { message: string }): null => (client.messages.push(message), null);
    connection.onRequest("window/showMessageRequest", show);
    connection.onNotification("window/showMessage", (params: { message: string }) => void show(params));
    connection.onNotification("textDocument/publishDiagnostics", (params: PublishDiagnosticsParams) => {
      client.published.set(params.uri, params);
      client.events.emit("published");
    });
    connection.listen();
    const workspaceFolders = roots.map((root) => ({ uri: uriOf(root), name: root }));
    await connection.sendRequest("initialize", { processId: null, rootUri: null, workspaceFolders, capabilities });
    await connection.sendNotification("initialized", {});
    return client;
  }

  uri(path: string): string {
    return uriOf(resolve(this.root, path));
  }

  /** Opens the file with this text, or replaces its text if it is open. */
  type(path: string, text: string): Promise<void> {
    const uri = this.uri(path);
    const version = (this.versions.get(uri) ?? 0) + 1;
    this.versions.set(uri, version);
    return version === 1
      ? this.notify("textDocument/didOpen", { textDocument: { uri, version, text, languageId: "plaintext" } })
      : this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges: [{ text }] });
  }

  close(path: string): Promise<void> {
    this.versions.delete(this.uri(path));
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(path) } });
  }

  changedOnDisk(...paths: string[]): Promise<void> {
    const changes = paths.map((path) => ({ uri: this.uri(path), type: 2 }));
    return this.notify("workspace/didChangeWatchedFiles", { changes });
  }

  notify(method: string, params: object): Promise<void> {
    return this.connection.sendNotification(method, params);
  }

  /** A `textDocument/…` request. */
  ask<Result>(
    method: string,
    path: string,
    params: { position?: Position; [other: string]: unknown } = {},
  ): Promise<Result> {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri(path) }, ...params });
  }

  /** Waits for diagnostics of the file's present version, and if `codes` is given, until they have just those. */
  async diagnostics(path: string, codes?: string[]): Promise<Diagnostic[]> {
    const uri = this.uri(path);
    for (;;) {
      const latest = this.published.get(uri);
      const found = latest?.diagnostics.map(({ code }) => code).join();
      if (latest && latest.version === this.versions.get(uri) && (!codes || found === codes.join())) {
        return latest.diagnostics;
      }
      await once(this.events, "published", { signal: AbortSignal.timeout(40_000) }).catch(() => {
        throw new Error(`${path} has [${found}], not [${codes?.join()}]`);
      });
    }
  }
}
