// What git says of a repository. Each question runs git when it is first asked, and the memo keeps the answer.
import { getOrMake } from "../../../shared/src/collections";
import { unlessUnreadable } from "../errors";
import { readCommit, type Commit } from "./commit";
import { excludeFilesOf, filesAt, ignoresCase, textAt, trackedThoughIgnored } from "./git";
import { input, type Memo } from "./memo";

/** See git.ts for the first three. */
export interface Repository {
  excludeFiles(): string[];
  ignoresCase(): boolean;
  tracked(): Set<string>;
  at(ref: string): Past;
}

/** A repository at one commit. It is empty where git lacks that commit. */
export interface Past {
  files(): string[];
  textOf(path: string): string | undefined;
  /** With what has changed since, which takes several runs of git. */
  commit(): Commit | undefined;
}

/** By the repository's top. */
const INPUTS = {
  excludeFiles: input(excludeFilesOf),
  ignoresCase: input(ignoresCase),
  tracked: input(trackedThoughIgnored),
  /** The answers about its commits, by the question. */
  past: { compute: () => new Map<string, unknown>() },
};

/** Git is asked these again whenever a file in the repository has changed. */
export const CHANGING_WITH_FILES = [INPUTS.excludeFiles, INPUTS.tracked, INPUTS.past];

export function repositoryIn<Context>(memo: Memo<Context>, top: string): Repository {
  const answer = <Answer>(question: string, ask: () => Answer): Answer =>
    getOrMake(memo.get(INPUTS.past, top), question, ask) as Answer;
  return {
    excludeFiles: () => memo.get(INPUTS.excludeFiles, top),
    ignoresCase: () => memo.get(INPUTS.ignoresCase, top),
    tracked: () => memo.get(INPUTS.tracked, top),
    at: (ref) => ({
      files: () => answer(`files ${ref}`, () => filesAt(top, ref)),
      textOf: (path) => answer(`text ${ref} ${path}`, () => textAt(top, ref, path)),
      commit: () => answer(`commit ${ref}`, () => unlessUnreadable(() => readCommit(top, ref, []))),
    }),
  };
}
