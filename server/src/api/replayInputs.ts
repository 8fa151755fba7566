// What a replay takes from the workspace.
import fs from "node:fs";
import { setImmediate } from "node:timers/promises";
import { groupBy } from "../../../shared/src/collections";
import type { AgentChoice, PolicyText } from "../../../shared/src/simulatorMessages";
import { isPythonPath } from "../code/readTools";
import { findTokenPolicies, type TokenPolicyCall } from "../code/tokenPolicies";
import { InputError } from "../errors";
import { loadAgentContext } from "../inventory/agents/agentContext";
import { agentAt, agentPathsUnder } from "../inventory/agents/agents";
import { captureAccountsAt } from "../inventory/accounts/captureAccounts";
import { isCapturePath } from "../inventory/servers/captures";
import { canParse, MAX_CODE_CHARS } from "../inventory/agents/codeFiles";
import type { ConfiguredPrices } from "../prices/configured";
import type { AgentPrompt } from "../recordings/conversation";
import type { SourceText } from "../text/sourceText";
import { contentOnDisk } from "../files/disk";
import { childPath, relative } from "../files/paths";
import { filesUnder } from "../project/search";
import { configurationIn, settingsFor } from "../project/settings";
import type { Workspace } from "../project/workspace";

export interface ReplayInputs {
  prompt?: AgentPrompt;
  prices?: ConfiguredPrices;
  model?: string;
}

/** The model and the prices that are configured for `folder`, and the prompt of the agent at `agent.path` as it is now. */
export async function replayInputs(
  workspace: Workspace,
  folder: string,
  agent?: { path: string; shown?: string },
): Promise<ReplayInputs> {
  const error = configurationIn(workspace, folder)?.error;
  if (error) throw new InputError(error);
  const { model, prices } = settingsFor(workspace, childPath(folder, "recording"));
  return { model, prices, prompt: agent && (await loadAgentContext(workspace, agent.path, agent.shown)) };
}

/** `shown` is how an error names the file. */
export function policyTextAt(path: string, shown: string): PolicyText {
  const { text, problem } = contentOnDisk(fs, path);
  if (problem !== undefined) throw new InputError(`Cannot read ${shown}: ${problem}`);
  return { path, text };
}

/** The agents whose prompt and tools a replay can assume. */
export async function agentChoices(workspace: Workspace): Promise<AgentChoice[]> {
  const agents: (AgentChoice & { root: string })[] = [];
  for (const root of workspace.options.roots) {
    for (const path of agentPathsUnder(workspace, root)) {
      // There may be thousands, and typing goes first.
      await setImmediate();
      const agent = await workspace.settle(() => agentAt(workspace, path));
      if (agent) agents.push({ name: agent.name, path, root });
    }
    for (const path of filesUnder(workspace, root).filter(isCapturePath)) {
      const [main] = captureAccountsAt(workspace, path);
      if (main) agents.push({ name: main.name, path, root });
    }
  }
  const namesakes = groupBy(agents, ({ name }) => name);
  const isClear = (name: string): boolean => namesakes.get(name)!.length === 1;
  return agents
    .map(({ name, path, root }) => ({ name: isClear(name) ? name : `${name} (${relative(root, path)})`, path }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** The policies that a Python file builds from literals. */
export function tokenPoliciesIn(workspace: Workspace, source: SourceText): TokenPolicyCall[] {
  const { path, text } = source;
  const mayHoldPolicy = isPythonPath(path) && text.length <= MAX_CODE_CHARS && text.includes("TokenPolicy");
  return mayHoldPolicy && canParse(workspace, path) ? findTokenPolicies(source) : [];
}
