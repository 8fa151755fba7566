import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { pollDisk } from "./lifecycle";
import { serve } from "./server";

// So that a fix which is under way tidies up.
process.on("SIGTERM", () => process.exit());

// The extension or the `lsp` command starts this file, and names the transport on the command line.
pollDisk(serve(createConnection(ProposedFeatures.all)));
