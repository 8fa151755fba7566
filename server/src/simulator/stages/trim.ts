import type { Context } from "../../recordings/context";
import { exchangesOf } from "../exchanges";
import { withHistory, type Request } from "../request";
import { block, requestSize } from "../settings";
import type { Stage } from "./stage";

const settings = {
  trim: block("Drop the fewest oldest messages that bring a request to a size.", {
    max_tokens: requestSize().describe("System messages and the newest exchange stay, even if they are more."),
  }),
};

export const trim: Stage<typeof settings, "agent"> = {
  name: "trim",
  group: "Trim the oldest messages",
  owner: "agent",
  settings,
  open({ trim }, { measured }) {
    if (!trim) return undefined;
    const exchanges = exchangesOf(measured.conversation);
    return {
      async reduce(request, occasion) {
        const { context } = occasion.call;
        const fits = async (reduced: Request): Promise<boolean> => (await occasion.count(reduced)) <= trim.max_tokens;
        if (!context || (await fits(request))) return request;
        const cutAt = (position: number): Request =>
          withHistory(request, request.history.droppedTo(exchanges.cutAt(context, position)));
        let [tooFew, enough] = [0, newest(context) - 1];
        while (enough - tooFew > 1) {
          const middle = (tooFew + enough) >>> 1;
          if (await fits(cutAt(middle))) enough = middle;
          else tooFew = middle;
        }
        return cutAt(enough);
      },
    };
  },
  // Below the size to fit, it only loses more and breaks the cache sooner.
  dials: ({ tokens }) => [{ path: ["trim", "max_tokens"], values: [tokens] }],
};

/** The position of the last message that is not a system message. */
function newest(context: Context): number {
  let last = context;
  while (last.previous && last.message.role === "system") last = last.previous;
  return last.length;
}
