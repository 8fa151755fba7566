export const TIER_NAMES = ["small", "medium", "large"] as const;
export type Tier = (typeof TIER_NAMES)[number];

export const TIER_WINDOWS: Record<Tier, number> = { small: 8_000, medium: 32_000, large: 200_000 };
