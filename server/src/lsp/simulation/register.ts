import {
  SIMULATOR_PROGRESS,
  type ParamsOf,
  type Progress,
  type ResultOf,
  type Scenario,
  type SimulatorMethod,
} from "../../../../shared/src/simulatorMessages";
import * as api from "../../api/replay";
import { agentChoices, replayInputs } from "../../api/replayInputs";
import { canonicalPath, packageFile } from "../../api/files";
import { Thread } from "../../api/threads";
import type { Session } from "../session";
import { simulationLenses } from "./lenses";
import type { Job, ReplayJobs } from "./worker";

const EXAMPLE = { recordings: "examples/transcripts", policy: "examples/support.token-policy.yaml" };
/** Time for an observer to finish writing its own log. */
const GRACE_MS = 2000;

/** The simulator panel's requests, and the lenses that open it. */
export function registerSimulation(session: Session): void {
  const { connection, workspace } = session;
  const report = (progress: Progress): void =>
    session.inBackground(connection.sendNotification(SIMULATOR_PROGRESS, progress));
  const thread = new Thread<ReplayJobs>("replayWorker");
  const handle = <Method extends SimulatorMethod>(
    method: Method,
    answer: (params: ParamsOf<Method>, signal: AbortSignal) => ResultOf<Method> | Promise<ResultOf<Method>>,
  ): void => session.handle(method, answer);
  const inThread =
    <Name extends keyof ReplayJobs>(name: Name) =>
    async (
      params: Scenario & Omit<Parameters<ReplayJobs[Name]>[0], keyof Job>,
      signal: AbortSignal,
    ): Promise<Awaited<ReturnType<ReplayJobs[Name]>>> => {
      const job = { ...params, ...(await jobFor(session, params)) } as Parameters<ReplayJobs[Name]>[0];
      const watch = { signal, report };
      if (job.strategyFolder === undefined || !api.namesStrategies(job.policy)) return thread.run(name, job, watch);
      // A thread would keep the modules as it first loaded them, with all that they import and remember.
      const own = new Thread<ReplayJobs>("replayWorker");
      return own.run(name, job, watch).finally(() => setTimeout(() => void own.stop(), GRACE_MS).unref());
    };

  session.lensProviders.push((source) => simulationLenses(workspace, source));
  handle("contextBudget/simulator/fields", api.policyFields);
  handle("contextBudget/simulator/targets", api.targetChoices);
  handle("contextBudget/simulator/agents", () => session.configured.then(() => agentChoices(workspace)));
  handle("contextBudget/simulator/recordings", async ({ candidates }) => ({
    workspace: await api.recordingsAmong(candidates),
    recent: await api.recentRecordings(workspace.options.roots),
    example: { recordings: [packageFile(EXAMPLE.recordings)], policyFile: packageFile(EXAMPLE.policy) },
  }));
  handle("contextBudget/simulator/readPolicy", api.readPolicy);
  handle("contextBudget/simulator/writePolicy", api.writePolicy);
  handle("contextBudget/simulator/check", ({ policy }) => api.checkPolicy(policy) && null);
  handle("contextBudget/simulator/replay", inThread("replay"));
  handle("contextBudget/simulator/call", inThread("call"));
  handle("contextBudget/simulator/diff", inThread("diff"));
  handle("contextBudget/simulator/tune", inThread("tune"));
  handle("contextBudget/simulator/export", inThread("export"));
  handle("contextBudget/simulator/release", () => thread.stop().then(() => null));
}

async function jobFor({ workspace, trusted }: Session, scenario: Scenario): Promise<Job> {
  const { recordings, openedAt, policy, policyFolder, agent } = scenario;
  const folder = workspace.options.roots[0] ?? canonicalPath(policyFolder);
  return {
    recordings: recordings.map(canonicalPath),
    openedAt,
    policy: api.checkPolicy(policy),
    strategyFolder: trusted ? policyFolder : undefined,
    ...(await replayInputs(workspace, folder, agent === undefined ? undefined : { path: canonicalPath(agent) })),
  };
}
