import { CAPTURE_SECONDS, CAPTURE_SERVERS, PLAN_CAPTURE, RUN_CAPTURE } from "../../../shared/src/capture";
import type { Announcement, CaptureResult, CaptureTarget } from "../../../shared/src/capture";
import type * as Capture from "../api/capture";
import { InputError } from "../api/errors";
import { canonicalPath } from "../api/files";
import type { Session } from "./session";

/** What runs is the very plan that was announced, whatever the configuration has become since. */
export function registerCapture(session: Session): void {
  const { connection, workspace } = session;
  let announced: { id: number; plan?: Capture.CapturePlan } = { id: 0 };
  const trustedApi = async (): Promise<typeof Capture> => {
    if (!session.trusted) throw new InputError("A capture runs workspace code, so it needs a trusted workspace.");
    await session.configured;
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few sessions capture anything.
    return require("../api/capture") as typeof Capture;
  };

  session.handle(CAPTURE_SERVERS, async () => (await trustedApi()).serverChoices(workspace));
  session.handle(PLAN_CAPTURE, async (target: CaptureTarget): Promise<Announcement> => {
    const api = await trustedApi();
    const common = { folder: canonicalPath(target.folder), seconds: CAPTURE_SECONDS };
    const plan =
      "server" in target
        ? api.planServerCapture(workspace, { ...common, name: target.server })
        : api.planCommand(workspace, { ...target, ...common });
    announced = { id: announced.id + 1, plan };
    return { id: announced.id, lines: plan.announcement };
  });
  session.handle(RUN_CAPTURE, async ({ id }: { id: number }, signal): Promise<CaptureResult> => {
    const api = await trustedApi();
    const { plan } = announced;
    if (!plan || id !== announced.id) throw new InputError("That capture has already run, or another has replaced it.");
    announced = { id };
    const print = (text: string): void => connection.console.info(text.trimEnd());
    print(plan.announcement.join("\n"));
    const result = await api.runCapture(workspace, plan, { signal, print });
    print([...result.costs, ...result.remarks].join("\n"));
    session.changed.fire();
    return result;
  });
}
