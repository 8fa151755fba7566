import { InvalidArgumentError, Option, type Command } from "commander";
import { CAPTURE_SECONDS } from "../../../shared/src/capture";
import type { CaptureFlags } from "./capture";

const DAY_SECONDS = 86_400;

export function addCaptureCommand(program: Command): void {
  program
    .command("capture")
    .description("run an agent or an MCP server, and keep the prompt and tools that it really sends")
    .usage("[--name <name>] -- <command...>\n       context-budget capture --mcp <name>")
    .argument("[command...]", "what runs your agent. Its model calls go to a stand-in on this machine")
    .option("--name <name>", "save it as .context-budget/<name>.json (default: the script's name)")
    .addOption(
      new Option("--mcp <name>", "list the tools of this server of the project's MCP configuration").conflicts("name"),
    )
    .option("--user", "look for that server in your home folder's configuration too")
    .option("--timeout <seconds>", "end it, with all that it started, after this long", seconds, CAPTURE_SECONDS)
    .showHelpAfterError("Put -- before a command, so that its options are not taken for ours.")
    .action(async (command: string[], flags: CaptureFlags) => {
      const { capture } = await import("./capture");
      await capture(command, flags);
    });
}

function seconds(typed: string): number {
  const number = Number(/^(\d+)s?$/.exec(typed)?.[1]);
  if (number >= 1 && number <= DAY_SECONDS) return number;
  throw new InvalidArgumentError(`It must be a whole number of seconds, from 1 to ${DAY_SECONDS}.`);
}
