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
      // The server takes the first transport that the command line names.
      process.argv.splice(2, 0, "--stdio");
      await import("../lsp/main");
    });
}
