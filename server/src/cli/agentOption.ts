import { loadAgentContext, type AgentContext } from "../inventory/agentContext";
import { absolutePath, openWorkspace } from "./project";

/** The agent that `--agent` names, as it is on disk now. */
export function loadAgentOption(typedPath: string): Promise<AgentContext> {
  return loadAgentContext(openWorkspace(), absolutePath(typedPath), typedPath);
}
