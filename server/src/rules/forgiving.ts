import type { Finding } from "./rule";

/** The findings that are new or worse. `renames` leads from a file's path now to its path then. */
export function newOrWorse(
  now: readonly Finding[],
  earlier: readonly Finding[],
  renames: Map<string, string>,
): Finding[] {
  const unmatched = new Map<string, number[]>();
  for (const finding of earlier.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    const key = identityOf(finding, (path) => path);
    unmatched.set(key, [...(unmatched.get(key) ?? []), sizeOf(finding)]);
  }
  return now.filter((finding) => {
    const sizes = unmatched.get(identityOf(finding, (path) => renames.get(path) ?? path)) ?? [];
    const match = sizes.findIndex((size) => size >= sizeOf(finding));
    return match < 0 || sizes.splice(match, 1).length === 0;
  });
}

/** Lines move and figures change, so neither is part of it. */
function identityOf(
  { rule, subject, source, message, excess }: Finding,
  earlierPath: (path: string) => string,
): string {
  const about = subject ?? `${earlierPath(source.path)}\0${message.replace(/\d[\d,.]*/g, "")}`;
  return [rule, excess?.unit, about].join("\0");
}

function sizeOf({ excess, amount }: Finding): number {
  return excess?.observed ?? amount ?? 0;
}
