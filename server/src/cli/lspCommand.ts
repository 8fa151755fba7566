import type { Command } from "commander";

export function addLspCommand(program: Command): void {
  program
    .command("lsp")
    .description("run the language server, for any editor")
    .option("--stdio", "talk over standard input and output (the default)")
    // Editors add flags of their own, such as --clientProcessId.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async () => {
      const { serveOverStdio } = await import("../lsp/server");
      serveOverStdio();
    });
}
