// The words in which shells and the core speak of files.
export { packageFile, readPackageFile } from "../packageFiles";
export { countChars, offsetAfterChars } from "../text/counting";
export { offsetAfterEdits, SourceText, type Span } from "../text/sourceText";
export type { FileSystem } from "../files/disk";
export { canonicalPath, childPath, dirname, isWithin, nameOf, relative, resolve } from "../files/paths";
export type { Workspace } from "../project/workspace";
export { WatchedDisk } from "../files/watchedDisk";
