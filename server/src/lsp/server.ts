import type { Connection } from "vscode-languageserver/node";
import type { FileSystem } from "../api/files";
import { newWorkspace } from "../api/project";
import { registerAccounts } from "./accounts";
import { registerCapture } from "./capture";
import { registerCodeActions } from "./codeActions/register";
import { registerCompletion } from "./completion";
import { registerDiagnostics } from "./diagnostics";
import { registerHover } from "./hover";
import { registerInlayHints } from "./inlayHints";
import { registerLenses } from "./lenses";
import { registerLifecycle } from "./lifecycle";
import { registerLinks } from "./links";
import { registerNotices } from "./notices";
import { Session } from "./session";
import { registerSimulation } from "./simulation/register";
import { registerStatus } from "./status";
import { registerUsage } from "./usage/register";
import { registerVerify } from "./verify";

export function serve(connection: Connection, fileSystem?: FileSystem): void {
  const session = new Session(connection, newWorkspace(fileSystem));
  registerLifecycle(session);
  registerDiagnostics(session);
  registerLenses(session);
  registerInlayHints(session);
  registerHover(session);
  registerCodeActions(session);
  registerCompletion(session);
  registerLinks(session);
  registerStatus(session);
  registerAccounts(session);
  registerNotices(session);
  registerSimulation(session);
  registerUsage(session);
  registerCapture(session);
  registerVerify(session);
  connection.listen();
}
