import type { Descriptor } from "../code/tool";
import { InputError } from "../errors";
import type { Workspace } from "../workspace/workspace";
import { agentAt, type Agent } from "./agents";

/** What an agent sends before the first user message, for a replay of a recording that lacks it. */
export interface AgentContext {
  name: string;
  system: string;
  tools: Descriptor[];
}

/** `path` is an agent's folder or its file. `shown` is how an error names it. */
export async function loadAgentContext(workspace: Workspace, path: string, shown = path): Promise<AgentContext> {
  const agent = await workspace.settle(() => findAgent(workspace, path));
  if (!agent) {
    const cause = workspace.exists(path)
      ? "it holds no readable AGENT.md or SKILL.md, and is not a Harnest agent folder"
      : "no such file or folder";
    throw new InputError(`No agent in ${shown}: ${cause}`);
  }
  return {
    name: agent.name,
    system: [agent.body, ...agent.references].map(({ size }) => size.text).join("\n"),
    tools: agent.tools.map(({ tool }) => tool.descriptor),
  };
}

function findAgent(workspace: Workspace, path: string): Agent | undefined {
  // In name order, so an AGENT.md beats a SKILL.md beside it.
  const files = workspace.kindOf(path) === "folder" ? workspace.entriesOf(path).map((entry) => entry.path) : [path];
  return files.map((file) => agentAt(workspace, file)).find((agent) => agent !== undefined);
}
