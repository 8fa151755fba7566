import { mapStrings, valueAt, withValues, type JsonObject } from "./json/values";
import type { Part } from "./message";

const LARGEST_KEPT = 64 * 1024;
const PLACEHOLDER = /^\[(\d+) characters of media, not loaded\]$/;

/** Images are most of the bytes of a large recording, and no count reads them. A placeholder keeps their size. */
export function withoutLargeMedia(raw: JsonObject, parts: readonly Part[]): JsonObject {
  const shorten = (data: string): string =>
    data.length > LARGEST_KEPT ? `[${data.length} characters of media, not loaded]` : data;
  const media = parts.filter((part) => part.kind === "media");
  if (media.length === 0) return raw;
  return withValues(
    raw,
    media.map(({ path }) => [path, mapStrings(valueAt(raw, ...path), shorten)]),
  );
}

/** How many characters more than `text` were recorded in its place. */
export function charactersLeftOut(text: string): number {
  const size = PLACEHOLDER.exec(text)?.[1];
  return size ? Number(size) - text.length : 0;
}
