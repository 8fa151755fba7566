import type { Lever } from "../draft";
import { pays, settingProposal } from "./dials";

const LIVES = { "1h": "an hour", "5m": "five minutes" };

/** The model reads the same text either way. */
export const cacheLife: Lever = function* (draft) {
  for (const reader of draft.readers) {
    const path = reader.runtime.context?.cacheLife;
    const tried = (path ? (["1h", "5m"] as const) : []).flatMap((life) => {
      const proposal = settingProposal(draft, reader, path!, life, { cacheLife: life });
      const effect = proposal && draft.effectOf(proposal);
      const title = `Have ${reader.runtime.title} cache for ${LIVES[life]}`;
      return pays(effect) ? { ...proposal!, title, safe: true, dollars: effect.saves.dollars } : [];
    });
    yield* tried.sort((a, b) => b.dollars - a.dollars).slice(0, 1);
  }
};
