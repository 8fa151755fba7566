import type { Descriptor } from "../../code/tool";
import { captureName } from "../../documents/captureFile";
import { InputError } from "../../errors";
import type { Workspace } from "../../project/workspace";
import type { Account } from "../accounts/account";
import { codeAccountsIn } from "../accounts/codeAccounts";
import type { Item } from "../item";
import { captureAt, captureProblemAt, isCapturePath } from "../servers/captures";
import { agentAt } from "./agents";
import { isToolItem } from "./tools";

/** What an agent sends before the first user message, for a replay of a recording that lacks it. */
export interface AgentContext {
  name: string;
  system: string;
  tools: Descriptor[];
}

/** `path` is an agent's folder, its file or its capture. `shown` is how an error names it. */
export async function loadAgentContext(workspace: Workspace, path: string, shown = path): Promise<AgentContext> {
  if (isCapturePath(path) && workspace.exists(path)) return capturedAgent(workspace, path, shown);
  const context = await workspace.settle(() => findAgent(workspace, path));
  if (context) return context;
  const cause = workspace.exists(path)
    ? "it holds no readable AGENT.md or SKILL.md, no agent's folder, and no code that makes an agent"
    : "no such file or folder";
  throw new InputError(`No agent in ${shown}: ${cause}`);
}

/** Its largest request, which is the main agent's. */
function capturedAgent(workspace: Workspace, path: string, shown: string): AgentContext {
  const capture = captureAt(workspace, path)?.capture;
  if (capture?.kind !== "command") {
    const cause = captureProblemAt(workspace, path) ?? "it is the capture of an MCP server";
    throw new InputError(`No agent in ${shown}: ${cause}`);
  }
  const { system, tools } = capture.requests[0]!;
  return { name: captureName(path), system, tools: tools.filter(({ deferred }) => !deferred) };
}

function findAgent(workspace: Workspace, path: string): AgentContext | undefined {
  // In name order, so an AGENT.md beats a SKILL.md beside it.
  const files = workspace.kindOf(path) === "folder" ? workspace.entriesOf(path).map((entry) => entry.path) : [path];
  const agent = files.map((file) => agentAt(workspace, file)).find((each) => each !== undefined);
  if (agent) return contextOf(agent.name, [agent.body, ...agent.references, ...agent.tools]);
  // An agent is made after those that it hands work to.
  const last = (file: string): Account | undefined =>
    codeAccountsIn(workspace, file).findLast(({ account }) => account.kind === "agent")?.account;
  const account = files.map(last).find((each) => each !== undefined);
  return account && contextOf(account.name, account.standing);
}

function contextOf(name: string, items: Item[]): AgentContext {
  return {
    name,
    system: items.flatMap((item) => (isToolItem(item) ? [] : item.size.text)).join("\n"),
    tools: items.filter(isToolItem).map((item) => ({ ...item.tool.descriptor, name: item.name })),
  };
}
