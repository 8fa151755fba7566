import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { recordedParts } from "../inventory/accounts/recordedBase";
import { readerOf, type Reader } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import type { Call } from "../recordings/conversation";
import { latestSession } from "../recordings/latest";
import { newestFirst } from "../recordings/stores";
import { measuredModelOf } from "../runtimes/kit/base";
import type { LatestSession } from "../runtimes/runtime";
import { RUNTIMES } from "../runtimes/runtimes";

/** From here on, accounts with the user's files follow that user's latest session of each runtime. */
export async function followLatestSessions(workspace: Workspace): Promise<void> {
  const { roots, home, env = {} } = workspace.options;
  const latestSessions: Record<string, LatestSession> = {};
  for (const root of home ? roots : []) {
    for (const runtime of RUNTIMES.filter(({ base }) => base)) {
      const session = await latestSession(runtime.id, workspace.withRealPaths([root]), { folder: home!, env });
      if (!session) continue;
      const reader = readerOf(workspace, runtime, root, true);
      latestSessions[reader.key] = {
        version: session.version,
        recorded: await recordedIn(session.calls[0]!, workspace, reader),
      };
    }
  }
  if (Object.keys(latestSessions).length > 0) workspace.options = { ...workspace.options, latestSessions };
}

/** Only a request that was sent to this model, and under these settings, says what the next will hold. */
async function recordedIn(call: Call, workspace: Workspace, reader: Reader): Promise<LatestSession["recorded"]> {
  const { preamble, model, time = 0 } = call;
  const [changed] = await newestFirst(reader.settingsFiles);
  const isLike = measuredModelOf(reader.runtime, { ...reader, model }) === measuredModelOf(reader.runtime, reader);
  if (preamble.tools.length === 0 || !isLike || (changed && changed.modified > time)) return undefined;
  return {
    model: reader.model!,
    parts: recordedParts(workspace, reader, { system: systemOf(call), tools: preamble.tools }),
  };
}

/** Some runtimes send it as the first message. */
function systemOf({ preamble: { system }, context }: Call): string {
  let first = context;
  while (first?.previous) first = first.previous;
  const blocks = system ?? (first?.message.role === "system" ? first.message.parts : []);
  return [blocks]
    .flat()
    .map((block) => textIn(settingAt(block, ["text"]) ?? block) ?? "")
    .join("\n");
}
