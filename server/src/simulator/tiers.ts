import type { Tier } from "../../../shared/src/tiers";

/** The OLAV runtime's figures for each size of model. The windows are in `shared/src/tiers.ts`. */
export const TIER_SETTINGS: Record<Tier, { topK: number; sqlRows: number; suggestedHeadroom?: number }> = {
  small: { topK: 1, sqlRows: 10, suggestedHeadroom: 20 },
  medium: { topK: 2, sqlRows: 20, suggestedHeadroom: 10 },
  large: { topK: 13, sqlRows: 50 },
};
