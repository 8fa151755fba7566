import type { Context } from "../recordings/context";

/** Zero without a context. */
export type ByContext = (context: Context | undefined) => number;

/** A figure for each of a conversation's contexts, which `next` works out from that of the context before it. */
export function byContext(
  contexts: readonly Context[],
  next: (context: Context, earlier: number) => number,
): ByContext {
  const figures = new Float64Array(contexts.length);
  const figureOf: ByContext = (context) => (context ? figures[context.id]! : 0);
  for (const context of contexts) figures[context.id] = next(context, figureOf(context.previous));
  return figureOf;
}
