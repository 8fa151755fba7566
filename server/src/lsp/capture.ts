import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver";
import { CAPTURE_SECONDS, CAPTURE_SERVERS, PLAN_CAPTURE, RUN_CAPTURE } from "../../../shared/src/capture";
import type { Announcement, CaptureResult, CaptureTarget } from "../../../shared/src/capture";
import type * as Capture from "../api/capture";
import { describeFailure, InputError } from "../api/errors";
import { canonicalPath } from "../api/files";
import type { Session } from "./session";

/** What runs is the very plan that was announced, whatever the configuration has become since. */
export function registerCapture(session: Session): void {
  const { connection, workspace } = session;
  let announced: { id: number; plan?: Capture.CapturePlan } = { id: 0 };
  const handle = <Params>(
    method: string,
    answer: (api: typeof Capture, params: Params, token: CancellationToken) => unknown,
  ): void =>
    void connection.onRequest(method, async (params: Params, token: CancellationToken) => {
      try {
        if (!session.trusted) throw new InputError("A capture runs workspace code, so it needs a trusted workspace.");
        await session.configured;
        // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few sessions capture anything.
        return await answer(require("../api/capture") as typeof Capture, params, token);
      } catch (error) {
        throw new ResponseError(LSPErrorCodes.RequestFailed, describeFailure(error));
      }
    });

  handle(CAPTURE_SERVERS, (api) => api.serverChoices(workspace));
  handle(PLAN_CAPTURE, (api, target: CaptureTarget): Announcement => {
    const common = { folder: canonicalPath(target.folder), seconds: CAPTURE_SECONDS };
    const plan =
      "server" in target
        ? api.planServerCapture(workspace, { ...common, name: target.server })
        : api.planCommand(workspace, { ...target, ...common });
    announced = { id: announced.id + 1, plan };
    return { id: announced.id, lines: plan.announcement };
  });
  handle(RUN_CAPTURE, async (api, { id }: { id: number }, token): Promise<CaptureResult> => {
    const { plan } = announced;
    if (!plan || id !== announced.id) throw new InputError("That capture has already run, or another has replaced it.");
    announced = { id };
    const cancellation = new AbortController();
    if (token.isCancellationRequested) cancellation.abort();
    token.onCancellationRequested(() => cancellation.abort());
    const print = (text: string): void => connection.console.info(text.trimEnd());
    print(plan.announcement.join("\n"));
    const result = await api.runCapture(workspace, plan, { signal: cancellation.signal, print });
    print([...result.costs, ...result.remarks].join("\n"));
    session.changed.fire();
    return result;
  });
}
