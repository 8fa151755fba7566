import fs from "node:fs";
import os from "node:os";
import { createConnection, ProposedFeatures, type Connection } from "vscode-languageserver/node";
import type { FileSystem } from "../workspace/disk";
import { canonicalPath } from "../workspace/paths";
import { Workspace } from "../workspace/workspace";
import { registerBills } from "./accounts";
import { registerCodeActions } from "./codeActions/register";
import { registerCompletion } from "./completion";
import { registerDiagnostics } from "./diagnostics";
import { registerHover } from "./hover";
import { registerInlayHints } from "./inlayHints";
import { registerLenses } from "./lenses";
import { registerLifecycle } from "./lifecycle";
import { registerLinks } from "./links";
import { Session } from "./session";
import { registerSimulation } from "./simulation/register";
import { registerStatus } from "./status";

export function serveOverStdio(): void {
  serve(createConnection(ProposedFeatures.all, process.stdin, process.stdout));
}

export function serve(connection: Connection, fileSystem: FileSystem = fs): void {
  const session = new Session(connection, new Workspace(fileSystem, { roots: [], home: canonicalPath(os.homedir()) }));
  registerLifecycle(session);
  registerDiagnostics(session);
  registerLenses(session);
  registerInlayHints(session);
  registerHover(session);
  registerCodeActions(session);
  registerCompletion(session);
  registerLinks(session);
  registerStatus(session);
  registerBills(session);
  registerSimulation(session);
  connection.listen();
}
