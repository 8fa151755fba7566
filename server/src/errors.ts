/** A fault in what the user gave us. Its message names the input and the cause, and is shown as it is. */
export class InputError extends Error {}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: "permission denied",
  EEXIST: "it already exists",
  EISDIR: "it is a folder",
  ELOOP: "its symbolic links form a loop",
  ENAMETOOLONG: "its name is too long",
  ENOENT: "no such file or folder",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of its path is not a folder",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
};

/** Why something failed, in words for the user. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? error.message;
}

/** What to tell the user of a failure that ends the work. One of ours is never passed off as a fault in their input. */
export function describeFailure(error: unknown): string {
  const isOurs = !(error instanceof InputError) && !(error instanceof Error && "syscall" in error);
  const cause = causeOf(error);
  return isOurs ? `Internal error, and no fault of your files: ${cause.split("\n", 1)[0]}` : cause;
}

/** Where the cause of a failure makes no difference. */
export function orNothing<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** For a pass over many files, which one that defeats a parser must not stop. Our own errors still do. */
export function unlessUnreadable<T>(measure: () => T, onFault?: (cause: string) => void): T | undefined {
  try {
    return measure();
  } catch (error) {
    const isTooDeep = error instanceof RangeError && error.message.includes("call stack");
    if (!(error instanceof InputError) && !isTooDeep) throw error;
    onFault?.(isTooDeep ? "it is nested too deeply" : error.message);
    return undefined;
  }
}
