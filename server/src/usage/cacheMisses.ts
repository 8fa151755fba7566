import type { CacheMiss } from "../../../shared/src/usage";
import type { Call, Conversation } from "../recordings/conversation";

const SMALLEST_LISTED = 2000;
const CACHE_LIFE_MS = { usual: 5 * 60_000, long: 60 * 60_000 };

/** Follows one agent's calls, which all have usage. */
export class CacheWatch {
  private last?: Call;
  private life = CACHE_LIFE_MS.usual;

  constructor(private readonly conversation: Pick<Conversation, "compactions">) {}

  /** What `call` sent again and did not read from the cache. `continues` says that it only adds to the last prompt. */
  missOf(call: Call, continues: boolean): Pick<CacheMiss, "tokens" | "cause"> | undefined {
    const { last, life } = this;
    const { input, cacheRead, cacheWrite, cacheWriteHour } = call.usage!;
    this.last = call;
    if (cacheWrite) this.life = cacheWriteHour ? CACHE_LIFE_MS.long : CACHE_LIFE_MS.usual;
    // A provider that does not report its cache may still have one.
    if (!last || cacheRead === undefined) return undefined;
    const tokens = Math.min(input, last.usage!.input) - cacheRead;
    return tokens < SMALLEST_LISTED ? undefined : { tokens, cause: this.causeOf(last, call, life, continues) };
  }

  private causeOf(last: Call, call: Call, life: number, continues: boolean): CacheMiss["cause"] {
    if (last.model !== call.model) return "model_changed";
    const compacted = this.conversation.compactions.some((first) => first > last.number && first <= call.number);
    if (compacted && !continues) return "compaction";
    if (call.time && last.time && call.time - last.time > life) return "idle";
    return continues && last.preamble === call.preamble ? "unknown" : "prefix_changed";
  }
}
