import type { Context } from "../../recordings/context";
import { withHistory } from "../request";
import { limit } from "../settings";
import { descending } from "./dials";
import type { Stage } from "./stage";

const settings = {
  keep_recent_turns: limit("Drop everything before the Nth last human turn, except system and developer messages.", {
    stops: [1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100],
  }),
};

export const recentTurns: Stage<typeof settings, "agent"> = {
  name: "keep_recent_turns",
  group: "Reduce",
  owner: "agent",
  settings,
  open({ keep_recent_turns: keep }) {
    if (!keep) return undefined;
    return { reduce: (request, { call }) => withHistory(request, request.history.droppedTo(cut(call.context, keep))) };
  },
  dials: ({ turns }) => [{ path: ["keep_recent_turns"], values: [undefined, ...descending(turns - 1, 1, 0.93)] }],
};

/**
 * As in Harnest, a request with no more than `keep` turns stays whole. Where a result came a turn after its call, the
 * cut moves back to keep both.
 */
function cut(context: Context | undefined, keep: number): number {
  if (!context || context.turns <= keep) return 0;
  const turn = context.safeCut(context.turns - keep + 1);
  return turn > 1 ? context.startOfTurn(turn).length - 1 : 0;
}
