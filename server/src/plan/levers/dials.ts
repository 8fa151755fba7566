import type { Saves } from "../../../../shared/src/plan";
import type { Reader } from "../../inventory/readers/readers";
import type { Dial } from "../../runtimes/rules/context";
import type { RuntimeSettings } from "../../simulator/runtime/sizes";
import type { Draft, Effect } from "../draft";
import type { Proposal } from "../proposal";
import { editFor } from "../settingEdits";

/** A smaller share of the bill is not worth a setting. */
const LEAST_SHARE = 0.005;
/** A larger size loses less, so it is taken if it saves nearly as much. */
const NEARLY = 0.95;

/** It has to pay in the worst case too. */
export function pays(effect: Effect | undefined): effect is Effect & { saves: Saves } {
  return !!effect?.saves && effect.saves.low > 0 && effect.saves.dollars >= LEAST_SHARE * effect.before.dollars;
}

export function settingProposal(
  draft: Draft,
  reader: Reader,
  path: string[],
  value: unknown,
  replay: RuntimeSettings,
): Proposal | undefined {
  const edit = editFor(reader, { path, value }, draft.isShared);
  const id = `${reader.runtime.id}/${path.join(".")}`;
  return edit && { id, kind: "setting", title: "", safe: false, loses: null, reader, edits: [edit], replay };
}

/** The best value of a setting that stands for a size, with the others as its curve. */
export function* tuned(
  draft: Draft,
  reader: Reader,
  dial: Dial,
  replayAt: (size: number) => RuntimeSettings,
  describe: (size: number, effect: Effect) => Pick<Proposal, "title" | "loses">,
): Generator<Proposal> {
  const path = draft.sessionsOf(reader).length > 0 ? dial.path(reader) : undefined;
  const tried = (path ? dial.sizes.filter((size) => size < reader.window) : []).flatMap((size) => {
    const value = dial.valueFor(size, reader);
    const proposal = settingProposal(draft, reader, path!, value, replayAt(size));
    const effect = proposal && draft.effectOf(proposal);
    return effect?.saves ? { size, value, proposal: proposal!, effect, saves: effect.saves } : [];
  });
  const paying = tried.filter(({ effect }) => pays(effect));
  const most = Math.max(...paying.map(({ saves }) => saves.dollars));
  const best = paying.findLast(({ saves }) => saves.dollars >= NEARLY * most);
  if (!best) return;
  const curve = tried.map(({ size, value, saves }) => ({ size, value, isChosen: size === best.size, saves }));
  yield { ...best.proposal, ...describe(best.size, best.effect), curve };
}
