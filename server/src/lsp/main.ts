import { createConnection, ProposedFeatures } from "vscode-languageserver/node";
import { serve } from "./server";

// The extension or the `lsp` command starts this file, and names the transport on the command line.
serve(createConnection(ProposedFeatures.all));
