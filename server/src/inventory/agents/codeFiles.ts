import { isDeepStrictEqual } from "node:util";
import { extname } from "node:path";
import { mayDeclareAgents } from "../../code/readAgents";
import { isToolLanguage, loadParserFor, mayDeclareTools } from "../../code/readTools";
import type { CodeReader } from "../../code/source/files";
import type { FileContent } from "../../files/disk";
import { dirname, isWithin, relative } from "../../files/paths";
import { filesUnder, foldersOver, rootOf } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";

/** Larger source files are generated or bundled, and parsing one takes seconds. */
export const MAX_CODE_CHARS = 1024 * 1024;

/** Whether the parser for a file has loaded. Ask inside `Workspace.settle`, which waits for it. */
export function canParse(workspace: Workspace, path: string): boolean {
  return workspace.isLoaded(extname(path), () => loadParserFor(path));
}

interface CodeSigns {
  /** Why it cannot be read. */
  problem?: string;
  mayHoldTools: boolean;
  mayHoldAgents: boolean;
  /** It may declare a tool, but is too large to parse. */
  isTooLarge: boolean;
  namesToolHelp: boolean;
}

/** What a glance at a source file tells. Most files go no further, so their text is never kept. */
export const codeAt = query((workspace, path) => signsIn(path, workspace.glanceAt(path)), isDeepStrictEqual);

function signsIn(path: string, { text = "", problem }: FileContent): CodeSigns {
  const [hasSigns, fits] = [mayDeclareTools(path, text), text.length <= MAX_CODE_CHARS];
  return {
    problem,
    mayHoldTools: hasSigns && fits,
    mayHoldAgents: fits && mayDeclareAgents(text),
    isTooLarge: hasSigns && !fits,
    namesToolHelp: fits && text.includes("tool_help"),
  };
}

/** Whether a source file shows any sign. Few do, so it is worked out a folder at a time, with nothing kept for the rest. */
function showsSigns(workspace: Workspace, path: string): boolean {
  return showingSignsIn(workspace, dirname(path)).has(path);
}

const showingSignsIn = query((workspace, folder): Set<string> => {
  const [saved, overlaid] = [savedSignsIn(workspace, folder), workspace.overlaidIn(folder)];
  const shown = workspace.entriesOf(folder).filter(({ name, path, isLink }) => {
    if (!isLink && !overlaid.includes(name)) return saved.has(path);
    return isToolLanguage(path) && isAny(codeAt(workspace, path));
  });
  return new Set(shown.map(({ path }) => path));
}, isDeepStrictEqual);

const savedSignsIn = query((workspace, folder): Set<string> => {
  const shown = new Set<string>();
  for (const [path, content] of workspace.skim(folder, ({ name }) => isToolLanguage(name))) {
    if (isAny(signsIn(path, content))) shown.add(path);
  }
  return shown;
}, isDeepStrictEqual);

function isAny(signs: CodeSigns): boolean {
  return Object.values(signs).some(Boolean);
}

/** Text that code reads may be printed in a descriptor, so it is taken only from inside the project. */
export function codeReaderFor(workspace: Workspace, path: string): CodeReader {
  return {
    read: (file) => workspace.read(file),
    mayInclude: (file) => isWithin(workspace.realPath(rootOf(workspace, path)), workspace.realPath(file)),
  };
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|__mocks__|e2e)\//i;
/** In a folder named tools, `test_connection.py` is a tool. */
const TEST_NAME = /(?<!\/tools)\/(?:test_[^/]*|[^/]*_test|conftest|tests)\.py$|\.(?:test|spec)\.\w+$/i;

/** Whether a source file is a test, as seen from a folder above it. To name a folder of tests is to ask for what is in it. */
function isTestUnder(folder: string, path: string): boolean {
  if (TEST_FOLDER.test(`${folder.split("/").at(-1)}/`)) return false;
  return TEST_NAME.test(path) || TEST_FOLDER.test(relative(folder, path));
}

/** The source files that show a sign, and are no tests. */
export const codeUnder = query(
  (workspace, folder): string[] =>
    filesUnder(workspace, folder).filter(
      (path) => isToolLanguage(path) && showsSigns(workspace, path) && !isTestUnder(folder, path),
    ),
  isDeepStrictEqual,
);

/** The source files beside a file and one folder up: where what uses its text is looked for, without a search. */
export function codeNear(workspace: Workspace, path: string): string[] {
  return foldersOver(workspace, path)
    .slice(0, 2)
    .flatMap((folder) => workspace.entriesOf(folder).map((entry) => entry.path))
    .filter((file) => file !== path && isToolLanguage(file) && !TEST_NAME.test(file));
}
