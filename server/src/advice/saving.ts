import type { SavingSummary } from "../../../shared/src/items";
import type { Item } from "../inventory/item";

export type Saving = Omit<SavingSummary, "accounts">;

/** Less is not worth the author's minute. */
export const LEAST_SAVING = 100;

export function placeOf({ source, span }: Pick<Item, "source" | "span">): Pick<Saving, "path" | "line"> {
  return { path: source.path, line: source.positionAt(span.start).line + 1 };
}
