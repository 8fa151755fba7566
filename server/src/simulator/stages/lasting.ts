import type { Context } from "../../recordings/context";

/** What a stage did for good on one call holds for each call that goes on from it, and for no other branch or thread. */
export class Lasting<State> {
  private readonly states = new Map<Context, State | undefined>();

  at(context: Context): State | undefined {
    let known: Context | undefined = context;
    while (known && !this.states.has(known)) known = known.previous;
    const state = known && this.states.get(known);
    // The next call then looks no further back than this one.
    this.states.set(context, state);
    return state;
  }

  set(context: Context, state: State): void {
    this.states.set(context, state);
  }
}
