import picomatch from "picomatch";
import { InputError } from "../errors";

/** Matching backtracks, so each wildcard more multiplies its time by the length of the name. */
const MOST_WILDCARDS = 5;

export const TOO_WILD = `A pattern may have at most ${MOST_WILDCARDS} wildcards in one name, and as many **`;

export function isTame(glob: string): boolean {
  const wildcards = [...glob.split("/").map((name) => name.match(/[*+]+/g)), glob.match(/\*\*/g)];
  return wildcards.every((found) => (found?.length ?? 0) <= MOST_WILDCARDS);
}

/** Hidden files match too. Throws `InputError` for a glob that could take minutes. */
export function globMatcher(
  globs: string | string[],
  options: picomatch.PicomatchOptions = {},
): (path: string) => boolean {
  const wild = [globs, options.ignore ?? []].flat().find((glob) => !isTame(glob));
  if (wild) throw new InputError(`${TOO_WILD}: ${wild}`);
  const matches = picomatch(globs, { dot: true, ...options });
  return (path) => matches(path);
}
