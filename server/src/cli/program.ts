// Every command and its options. A command's own code is loaded only when it runs.
import { Command, Option } from "commander";
import { version } from "../../../package.json";
import { CAPTURE_SECONDS } from "../../../shared/src/capture";
import { TIER_NAMES } from "../../../shared/src/tiers";
import type * as Replay from "../api/replay";
import type { CaptureFlags } from "./capture";
import type { CheckFlags } from "./check";
import type { ExportFlags } from "./export";
import type { FixFlags } from "./fix";
import { daysOption, formatOption, numberFromOne, seconds, wholeNumber, withProjectFlags } from "./options";
import type { PlanFlags } from "./plan/plan";
import type { ReportFlags } from "./report/report";
import type { SimulateFlags } from "./simulate";
import { print, printAside } from "./terminal";
import type { TuneFlags } from "./tune";
import type { UsageFlags } from "./usage/usage";
import type { VerifyFlags } from "./verify/verify";

export function createProgram(): Command {
  const program = new Command("context-budget")
    .description("What an LLM agent's skills, references and tools cost, and what a token policy would save.")
    .version(version)
    .configureOutput({ writeOut: print, writeErr: printAside })
    .exitOverride();
  addProjectCommands(program);
  addPolicyCommands(program);
  addObservingCommands(program);
  addCommandsForPrograms(program);
  return program;
}

function addProjectCommands(program: Command): void {
  program
    .command("plan")
    .description("show how to lower this project's bill, priced on your own sessions, and do it")
    .argument("[paths...]", "recordings, or folders of them (default: this project's sessions)")
    .addOption(daysOption())
    .option("--all", "list every step, not the largest")
    .option("--diff", "print what --apply would change, and write nothing")
    .option("--apply [ids...]", "make the safe steps, or those named")
    .option("--shared", "write settings to the team's file, not your own")
    .addOption(
      new Option("--undo [ids...]", "take back the applied steps, or those named").conflicts(["apply", "diff"]),
    )
    .addOption(formatOption("plan", ["text", "json"]))
    .action(async (paths: string[], flags: PlanFlags) => (await import("./plan/plan")).plan(paths, flags));

  withProjectFlags(program.command("check").description("find what is over budget, missing or cut"))
    .addOption(formatOption("findings", ["text", "json", "sarif", "github"] satisfies CheckFlags["format"][]))
    .option("--max-warnings <count>", "exit 1 when there are more warnings than this", wholeNumber)
    .option("--since <ref>", "only the findings that are new or worse than at this git commit")
    .option("--max-growth <tokens>", "with --since: an error if what loads on every call grew by more", wholeNumber)
    .action(async (paths: string[], flags: CheckFlags) => {
      const { check } = await import("./check");
      process.exitCode = await check(paths, flags);
    });

  withProjectFlags(program.command("report").description("show what is sent on every call, and what would save most"))
    .option("--user", "add the skills and instructions of your home folder")
    .option("--all", "list every item of every account, not a summary")
    .option("--since <ref>", "add what has changed since this git commit")
    .addOption(formatOption("report", ["text", "json", "markdown"]))
    .action(async (paths: string[], flags: ReportFlags) => {
      const { report } = await import("./report/report");
      print(await report(paths, flags), flags.format);
    });

  withProjectFlags(program.command("fix").description("bring files within budget, losing no text"))
    .option("--diff", "write nothing, and print the changes as a unified diff")
    .option("--unsafe-fixes", "move whatever it takes to fit, rules and the workflow too")
    .option("--instructions", "also move reference matter out of always-loaded instructions that are within budget")
    .option("--create-tool-help", "write a tool_help tool where shortened docstrings would have none to serve them")
    .action(async (paths: string[], flags: FixFlags) => {
      const { fix } = await import("./fix");
      process.exitCode = await fix(paths, flags);
    });

  program
    .command("verify")
    .description("check a rewrite of instructions: what became of each sentence that was always loaded")
    .option("--since <ref>", "compare with where this branch left that git commit", "HEAD")
    .option("--all", "list every sentence, not the first of each section")
    .addOption(formatOption("changes", ["text", "json"]))
    .action(async (flags: VerifyFlags) => {
      const { verify } = await import("./verify/verify");
      process.exitCode = await verify(flags);
    });
}

const RECORDINGS = ["<paths...>", "recordings, or folders of them"] as const;
const AGENT = [
  "--agent <path>",
  "supply the prompt and tools of this agent or capture where a recording lacks them",
] as const;

function addPolicyCommands(program: Command): void {
  program
    .command("simulate")
    .description("replay recordings through a token policy")
    .argument(...RECORDINGS)
    .option("--policy <file>", "a *.token-policy.yaml or .json (default: observe only)")
    .option("--tier <tier>", `the model's size, in place of the policy's: ${TIER_NAMES.join(", ")}`)
    .option(...AGENT)
    .addOption(formatOption("report", ["text", "json", "html"] satisfies SimulateFlags["format"][]))
    .option("--request <call>", "print that call's request after the reductions, as JSON", numberFromOne)
    .option("--conversation <number>", "replay only that conversation, counted from 1", numberFromOne)
    .action(async (paths: string[], flags: SimulateFlags) => {
      const { simulate } = await import("./simulate");
      process.exitCode = await simulate(paths, flags);
    });

  program
    .command("tune")
    .description("find the policy that fits every call with the least cost and loss")
    .argument(...RECORDINGS)
    .requiredOption("--fit <tokens>", "the most input tokens that one call may have", numberFromOne)
    .option("--for <target>", "search only what this library or coding agent can carry (default: harnest)")
    .option(...AGENT)
    .addHelpText("after", listTargets)
    .addOption(formatOption("policy", ["yaml", "python"] satisfies TuneFlags["format"][]))
    .action(async (paths: string[], flags: TuneFlags) => {
      const { tuneCommand } = await import("./tune");
      process.exitCode = await tuneCommand(paths, flags);
    });

  program
    .command("export")
    .description("print a token policy as a library's own code or settings")
    .argument("<policy>", "a *.token-policy.yaml or .json")
    .requiredOption("--to <target>", "the library")
    .option("--recording <paths...>", "measure on these what the policy's sizes come to in the library's own count")
    .option(...AGENT)
    .addHelpText("after", listTargets)
    .action(async (policy: string, flags: ExportFlags) => {
      const { exportCommand } = await import("./export");
      process.exitCode = await exportCommand(policy, flags);
    });
}

function listTargets(): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Help cannot wait, and other commands need not load it.
  const { targetChoices } = require("../api/replay") as typeof Replay;
  const names = targetChoices().map(({ name }) => name);
  return `\nTargets: ${names.join(", ")}`;
}

function addObservingCommands(program: Command): void {
  program
    .command("usage")
    .description("show what recorded sessions cost, and what they loaded but never used")
    .argument(
      "[paths...]",
      "recordings, or folders of them (default: this project's Claude Code, Codex, Gemini CLI, opencode and pi sessions)",
    )
    .addOption(daysOption())
    .option("--all", "list every row, not the largest")
    .addOption(formatOption("report", ["text", "json"]))
    .action(async (paths: string[], flags: UsageFlags) => {
      const { usage } = await import("./usage/usage");
      print(await usage(paths, flags), flags.format);
    });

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
    .action(async (command: string[], flags: CaptureFlags) => (await import("./capture")).capture(command, flags));
}

function addCommandsForPrograms(program: Command): void {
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

  program
    .command("hook")
    .description("tell Claude Code when its edit broke a budget; the plugin runs this")
    .action(async () => (await import("./hook")).hook());
}
