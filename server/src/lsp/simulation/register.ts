import { setImmediate } from "node:timers/promises";
import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver";
import { relative } from "pathe";
import {
  SIMULATOR_PROGRESS,
  type AgentChoice,
  type ParamsOf,
  type ResultOf,
  type Scenario,
  type SimulatorMethod,
} from "../../../../shared/src/simulatorMessages";
import { loadAgentContext } from "../../inventory/agentContext";
import { agentAt, agentPathsUnder } from "../../inventory/agents";
import { causeOf } from "../../errors";
import { packageFile } from "../../packageFiles";
import { policyToPython } from "../../simulator/policyText";
import { canonicalPath } from "../../workspace/paths";
import type { Session } from "../session";
import type { Job, JobName, JobParams, JobResult } from "./jobs";
import { simulationLenses } from "./lenses";
import { checkPolicy, readPolicy, writePolicy } from "./policyFiles";
import { recentRecordings, transcriptsAmong } from "./recordings";
import { ReplayThread } from "./replayThread";
import { settingFields } from "./settingFields";

const EXAMPLE = { transcripts: "examples/transcripts", policy: "examples/support.token-policy.yaml" };

/** The simulator panel's requests, and the lenses that open it. */
export function registerSimulation(session: Session): void {
  const { connection, workspace } = session;
  const thread = new ReplayThread((progress) =>
    session.inBackground(connection.sendNotification(SIMULATOR_PROGRESS, progress)),
  );
  const handle = <Method extends SimulatorMethod>(
    method: Method,
    answer: (params: ParamsOf<Method>, token: CancellationToken) => ResultOf<Method> | Promise<ResultOf<Method>>,
  ): void => {
    connection.onRequest(method, async (params: ParamsOf<Method>, token: CancellationToken) => {
      try {
        return await answer(params, token);
      } catch (error) {
        const code = token.isCancellationRequested ? LSPErrorCodes.RequestCancelled : LSPErrorCodes.RequestFailed;
        throw new ResponseError(code, causeOf(error));
      }
    });
  };
  const inThread =
    <Name extends JobName>(name: Name) =>
    async (params: Scenario & JobParams<Name>, token: CancellationToken): Promise<JobResult<Name>> =>
      thread.run(name, { ...params, ...(await jobFor(session, params)) }, token);

  session.lensProviders.push((source) => simulationLenses(workspace, source));
  handle("contextBudget/simulator/fields", settingFields);
  handle("contextBudget/simulator/agents", () => agentChoices(session));
  handle("contextBudget/simulator/recordings", async ({ candidates }) => ({
    workspace: await transcriptsAmong(candidates),
    recent: await recentRecordings(workspace.options.roots),
    example: { transcripts: [packageFile(EXAMPLE.transcripts)], policyFile: packageFile(EXAMPLE.policy) },
  }));
  handle("contextBudget/simulator/readPolicy", readPolicy);
  handle("contextBudget/simulator/writePolicy", writePolicy);
  handle("contextBudget/simulator/python", ({ policy }) => policyToPython(checkPolicy(policy)));
  handle("contextBudget/simulator/replay", inThread("replay"));
  handle("contextBudget/simulator/call", inThread("call"));
  handle("contextBudget/simulator/requests", inThread("requests"));
  handle("contextBudget/simulator/tune", inThread("tune"));
  handle("contextBudget/simulator/release", () => thread.stop().then(() => null));
}

async function jobFor({ workspace, trusted }: Session, scenario: Scenario): Promise<Job> {
  const { transcripts, openedAt, policy, policyFolder, agent } = scenario;
  return {
    transcripts,
    openedAt,
    policy: checkPolicy(policy),
    strategyFolder: trusted ? policyFolder : undefined,
    prompt: agent === undefined ? undefined : await loadAgentContext(workspace, canonicalPath(agent)),
  };
}

async function agentChoices(session: Session): Promise<AgentChoice[]> {
  const { workspace } = session;
  await session.configured;
  const agents: (AgentChoice & { root: string })[] = [];
  for (const root of workspace.options.roots) {
    for (const path of agentPathsUnder(workspace, root)) {
      // There may be thousands, and typing goes first.
      await setImmediate();
      const agent = await workspace.settle(() => agentAt(workspace, path));
      if (agent) agents.push({ name: agent.name, path, root });
    }
  }
  const uses = new Map<string, number>();
  for (const { name } of agents) uses.set(name, (uses.get(name) ?? 0) + 1);
  return agents
    .map(({ name, path, root }) => ({ name: uses.get(name) === 1 ? name : `${name} (${relative(root, path)})`, path }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
