import { sumOf } from "../../../../shared/src/collections";
import { LOADS } from "../../../../shared/src/items";
import { frontmatterOf } from "../../documents/frontmatter";
import { importsIn, sentText, type Import } from "../../documents/instructions";
import { isMarkdownPath } from "../../documents/markdown/parse";
import { hasSkillName } from "../../documents/skill";
import { childPath, dirname, isWithin, nameOf, relative, resolve, selfAndAncestors } from "../../files/paths";
import { foldersOver, rootOf } from "../../project/search";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { isRefusal, type Candidate, type Loading, type Refusal } from "../../runtimes/runtime";
import { RUNTIMES } from "../../runtimes/runtimes";
import type { SourceText } from "../../text/sourceText";
import { recounted, sharedSize, type Item } from "../item";
import { perReader, readerOf, readersFor, type Reader } from "../readers/readers";
import { fileNamedIn } from "../skills/behindLinks";
import { enclosingSkill } from "../skills/skills";
import { startingPaths } from "./startingPaths";

/** An instructions file as one runtime loads it. Its items are in that runtime's tokens. */
export interface Instructions {
  reader: Reader;
  loading: Loading;
  item: Item;
  imports: ResolvedImport[];
}

export interface ResolvedImport extends Import {
  /** The file that holds the `@path`. */
  source: SourceText;
  /** The import in the first file through which this one is reached. */
  via: Import;
  path: string;
  outcome: "loaded" | "missing" | "too deep";
  item?: Item;
}

/** Imports that repeat can multiply without end. */
const MOST_IMPORTS = 2000;
const NAMED_FILES = [...new Set(RUNTIMES.flatMap(({ loadsByName }) => loadsByName.filter(isMarkdownPath)))];

/** Whether a file is, or is nearly, one that some runtime loads. It does not depend on the file being readable. */
export function isInstructionsPath(workspace: Workspace, path: string): boolean {
  if (!/(?:\.mdc?|\/\.cursorrules)$/i.test(path) || hasSkillName(path)) return false;
  return everyReaderAt(workspace, rootOf(workspace, dirname(path))).some((reader) =>
    loadingOf(workspace, reader, path),
  );
}

const everyReaderAt = query((workspace, root): Reader[] =>
  RUNTIMES.map((runtime) => readerOf(workspace, runtime, root)),
);

/** One for each runtime in use that loads the file. */
export const instructionsAt = query((workspace, path): Instructions[] =>
  isInstructionsPath(workspace, path)
    ? readersFor(workspace, path).flatMap((reader) => loadedBy(workspace, reader, path) ?? [])
    : [],
);

/** Whether some runtime in use sends the file on every call. */
export function isAlwaysLoaded(workspace: Workspace, path: string): boolean {
  return [...instructionsAt(workspace, path), ...importersOf(workspace, path)].some(
    ({ loading }) => loading.load === "always",
  );
}

/** The instructions that import a file: those that load at the start, and those in its folder or one above. */
export function importersOf(workspace: Workspace, path: string): Instructions[] {
  return instructionsNear(workspace, path, foldersOver(workspace, path))
    .flatMap((file) => instructionsAt(workspace, file))
    .filter(({ imports }) => imports.some((each) => each.path === path));
}

/** The file, and the links that give it another runtime's name. */
export function namesOf(workspace: Workspace, path: string): string[] {
  const links = instructionsNear(workspace, path, [dirname(path)]).filter((other) => workspace.isSameFile(other, path));
  return [...new Set([path, ...links])];
}

/** The files that may bring a Markdown file in: the instructions in `folders`, and those that load at the start. */
function instructionsNear(workspace: Workspace, path: string, folders: readonly string[]): string[] {
  if (!isMarkdownPath(path) || hasSkillName(path)) return [];
  const named = folders.flatMap((folder) => NAMED_FILES.map((name) => childPath(folder, name)));
  const atStart = readersFor(workspace, path).flatMap((reader) => startingPaths(workspace, reader));
  return [...new Set([...named.filter((file) => workspace.exists(file)), ...atStart])];
}

/** Of the ways in which runtimes load a file, the soonest and largest. */
export function heaviest(ways: readonly Instructions[]): Instructions | undefined {
  const rank = ({ loading }: Instructions): number => LOADS.indexOf(loading.load);
  const length = (way: Instructions): number => sumOf(itemsOf(way), ({ size }) => size.text.length);
  return ways.toSorted((a, b) => rank(a) - rank(b) || length(b) - length(a))[0];
}

/** The file, then what it imports. */
export function itemsOf({ item, imports }: Instructions): Item[] {
  return [item, ...imports.flatMap((each) => each.item ?? [])];
}

/** The same, as the file's own figures count them. */
export function ownItemsOf(workspace: Workspace, instructions: Instructions): Item[] {
  const { tokenizer } = settingsFor(workspace, instructions.item.source.path);
  return itemsOf(instructions).map((item) => recounted(workspace, item, tokenizer));
}

export function loadingOf(workspace: Workspace, reader: Reader, path: string): Loading | Refusal | undefined {
  // In a skill's folder that name is a reference of the skill's.
  if (nameOf(path) === "AGENTS.md" && enclosingSkill(workspace, path)) return undefined;
  return reader.runtime.instructions.loading(candidate(workspace, reader, path));
}

export const loadedBy = perReader((workspace, reader, path): Instructions | undefined => {
  const loading = loadingOf(workspace, reader, path);
  const source = loading && workspace.read(path);
  if (!loading || isRefusal(loading) || !source) return undefined;
  const itemOf = (file: SourceText): Item => {
    const sent = sentText(file, loading);
    return {
      kind: "instructions",
      name: relative(reader.root, file.path),
      load: loading.load,
      source: file,
      span: { start: sent.offsetInFile(0), end: file.text.length },
      size: sharedSize(workspace, sent.text, reader.tokenizer),
      offsetInFile: (offset) => sent.offsetInFile(offset),
      broughtBy: file === source ? undefined : path,
    };
  };
  return { reader, loading, item: itemOf(source), imports: importsOf(workspace, reader, source, loading, itemOf) };
});

/** Breadth first, so that a file counts as reached by its shortest chain. */
function importsOf(
  workspace: Workspace,
  reader: Reader,
  first: SourceText,
  { imports: rules }: Loading,
  itemOf: (file: SourceText) => Item,
): ResolvedImport[] {
  if (!rules) return [];
  const imports: ResolvedImport[] = [];
  const seen = new Set([workspace.realPath(first.path)]);
  const hops = reader.limit("import_hops")?.value ?? Infinity;
  const queue: { source: SourceText; chain: string[]; via?: Import }[] = [{ source: first, chain: [...seen] }];
  for (const { source, chain, via } of queue) {
    for (const each of importsIn(source, rules)) {
      const path = fileNamedIn(workspace, source.path, each.target.replace(/^~(?=\/)/, workspace.options.home ?? "~"));
      const real = workspace.realPath(path);
      if ((rules.repeats === "always" ? chain.includes(real) : seen.has(real)) || rules.skips?.test(path)) continue;
      if (imports.length >= MOST_IMPORTS) return imports;
      seen.add(real);
      const imported = workspace.read(path);
      const found = { ...each, source, via: via ?? each, path };
      if (!imported || chain.length > hops) {
        imports.push({ ...found, outcome: imported ? "too deep" : "missing" });
        continue;
      }
      imports.push({ ...found, outcome: "loaded", item: itemOf(imported) });
      queue.push({ source: imported, chain: [...chain, real], via: found.via });
    }
  }
  return imports;
}

function candidate(workspace: Workspace, reader: Reader, path: string): Candidate {
  const { root, home, runtime } = reader;
  const isUsers =
    home !== undefined &&
    runtime.instructions.userPlaces.some((place) => isWithin(reader.inHome(place.split("/*")[0]!)!, path));
  const folders = (): string[] => [...selfAndAncestors(dirname(path))];
  return {
    path,
    name: nameOf(path),
    relativePath: path.startsWith(childPath(root, "")) ? path.slice(childPath(root, "").length) : relative(root, path),
    site: reader,
    isUsers,
    isTopLevel(levels = 0) {
      const folder = folders()[levels] ?? "/";
      return isUsers || folder === workspace.options.home || isWithin(folder, root);
    },
    has: (relativePath) => workspace.exists(resolve(dirname(path), relativePath)),
    hasAtOrAbove: (name) =>
      folders().some((folder) => folder !== workspace.options.home && workspace.exists(childPath(folder, name))),
    frontmatter() {
      const source = workspace.read(path);
      return source ? frontmatterOf(source).values : {};
    },
  };
}
