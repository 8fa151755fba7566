import { planCommand, planServerCapture, runCapture } from "../api/capture";
import { InputError } from "../api/errors";
import { cwd, openWorkspace, shownPath } from "./project";
import { colors, complain, print, printable, printAside } from "./terminal";

export interface CaptureFlags {
  name?: string;
  mcp?: string;
  user?: boolean;
  timeout: number;
}

const INTERRUPTIONS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export async function capture(command: string[], { name, mcp, user, timeout: seconds }: CaptureFlags): Promise<void> {
  if ((mcp === undefined) === (command.length === 0)) {
    throw new InputError(
      "Give either a command, as in capture -- python agent.py, or a server, as in capture --mcp tickets.",
    );
  }
  const [workspace, folder] = [openWorkspace(), cwd()];
  const plan =
    mcp === undefined
      ? planCommand(workspace, { command, folder, name, seconds })
      : planServerCapture(workspace, { name: mcp, folder, seconds, user });
  printAside(asLines(plan.announcement));

  // The program is in a process group of its own, which Ctrl+C does not reach.
  const interruption = new AbortController();
  for (const signal of INTERRUPTIONS) process.on(signal, () => interruption.abort());
  const host = { signal: interruption.signal, print: printAside, sharesInput: true };
  const { path, costs, remarks } = await runCapture(workspace, plan, host, user);
  for (const remark of remarks) complain(remark);
  print(`Saved ${colors.bold(printable(shownPath(path)))}\n${asLines(costs, "  ")}`);
}

function asLines(lines: readonly string[], indent = ""): string {
  return lines.map((line) => `${indent}${printable(line)}\n`).join("");
}
