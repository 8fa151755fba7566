import type { Tier } from "../../../shared/src/tiers";
import type { ToolLimit } from "./policy";

/** The OLAV runtime's figures for each size of model. The windows are in `shared/src/tiers.ts`. */
export const TIER_SETTINGS: Record<Tier, { topK: number; sqlRows: number; suggestedHeadroom?: number }> = {
  small: { topK: 1, sqlRows: 10, suggestedHeadroom: 20 },
  medium: { topK: 2, sqlRows: 20, suggestedHeadroom: 10 },
  large: { topK: 13, sqlRows: 50 },
};

export interface ResolvedToolLimit extends ToolLimit {
  /** A string above this size is worth a warning, even if it is not cut. */
  warnAboveBytes?: number;
}

export function tierToolLimits(tier: Tier): Map<string, ResolvedToolLimit> {
  return new Map<string, ResolvedToolLimit>([
    ["execute_sql", { max_rows: TIER_SETTINGS[tier].sqlRows, hard: true }],
    ["search_logs", { max_rows: 500, hard: true }],
    ["api_request", { max_rows: 50 }],
    ["diff_configs", { max_lines: 40 }],
    ["execute_cli_parallel", { max_chars: 4000 }],
    ["execute_skill_script", { max_bytes: 524_288, hard: true, warnAboveBytes: 50 * 1024 }],
  ]);
}
