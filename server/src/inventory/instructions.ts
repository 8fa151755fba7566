import { dirname, relative, resolve } from "pathe";
import { LOADS } from "../../../shared/src/items";
import { layoutOf, parseFrontmatter } from "../documents/frontmatter";
import { importsIn, sentText, type Import, type SentText } from "../documents/instructions";
import { isMarkdownPath } from "../documents/markdown/parse";
import { hasSkillName } from "../documents/skill";
import type { Candidate, Loading, Runtime } from "../runtimes/runtime";
import { RUNTIMES } from "../runtimes/runtimes";
import { Size } from "../text/size";
import type { SourceText } from "../text/sourceText";
import { childPath, isWithin, nameOf, selfAndAncestors } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import { fileNamedIn } from "./behindLinks";
import type { Item } from "./item";
import { limitOf, runtimesFor } from "./runtimeUse";

/** An instructions file as one runtime loads it. */
export interface Instructions {
  runtime: Runtime;
  loading: Loading;
  sent: SentText;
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

/** Whether any runtime would load a file. It does not depend on the file being readable. */
export function isInstructionsPath(workspace: Workspace, path: string): boolean {
  if (!/(?:\.mdc?|\/\.cursorrules)$/.test(path)) return false;
  const file = { ...candidate(workspace, path), frontmatter: () => ({}) };
  return RUNTIMES.some((runtime) => runtime.instructions(file));
}

/** One for each runtime in use that loads the file. */
export const instructionsAt = query((workspace, path): Instructions[] =>
  isInstructionsPath(workspace, path)
    ? runtimesFor(workspace, path).flatMap((runtime) => loadedBy(workspace, runtime, path) ?? [])
    : [],
);

/** Whether some runtime in use sends the file on every call. */
export function isAlwaysLoaded(workspace: Workspace, path: string): boolean {
  return instructionsAt(workspace, path).some(({ loading }) => loading.load === "always");
}

/** The instructions in a file's folder, or one above it, that import the file. */
export function importersOf(workspace: Workspace, path: string): Instructions[] {
  if (!isMarkdownPath(path) || hasSkillName(path)) return [];
  return [...selfAndAncestors(dirname(path), rootOf(workspace, path))]
    .flatMap((folder) => IMPORTING_FILES.flatMap((name) => instructionsAt(workspace, childPath(folder, name))))
    .filter(({ imports }) => imports.some((each) => each.path === path));
}

/** The file, and the links beside it that give it another runtime's name. */
export function namesOf(workspace: Workspace, path: string): string[] {
  const others =
    isMarkdownPath(path) && !hasSkillName(path) ? IMPORTING_FILES.map((name) => childPath(dirname(path), name)) : [];
  return [...new Set([path, ...others.filter((other) => workspace.realPath(other) === workspace.realPath(path))])];
}

const IMPORTING_FILES = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md"];

/** Of the ways in which runtimes load a file, the soonest and largest. */
export function heaviest(ways: readonly Instructions[]): Instructions | undefined {
  const rank = ({ loading }: Instructions): number => LOADS.indexOf(loading.load);
  return ways.toSorted((a, b) => rank(a) - rank(b) || b.sent.text.length - a.sent.text.length)[0];
}

export function importedItems({ imports }: Instructions): Item[] {
  return imports.flatMap(({ item }) => item ?? []);
}

export function loadedBy(workspace: Workspace, runtime: Runtime, path: string): Instructions | undefined {
  const source = workspace.read(path);
  const loading = source && runtime.instructions(candidate(workspace, path));
  if (!source || !loading) return undefined;
  const settings = settingsFor(workspace, path);
  const itemOf = (file: SourceText, sent: SentText): Item => ({
    kind: "instructions",
    name: relative(rootOf(workspace, path), file.path),
    load: loading.load,
    source: file,
    span: { start: sent.offsetInFile(0), end: file.text.length },
    size: new Size(sent.text, settings.tokenizer),
  });

  // Breadth first, so that a file counts as reached by its shortest chain.
  const imports: ResolvedImport[] = [];
  const seen = new Set([workspace.realPath(path)]);
  const hops = limitOf(runtime, "import_hops", settings)?.value ?? Infinity;
  const queue: { file: SourceText; depth: number; via?: Import }[] = loading.imports
    ? [{ file: source, depth: 0 }]
    : [];
  for (const { file, depth, via } of queue) {
    for (const each of importsIn(file)) {
      const target = fileNamedIn(workspace, file.path, each.target.replace(/^~(?=\/)/, workspace.options.home ?? "~"));
      if (seen.has(workspace.realPath(target))) continue;
      seen.add(workspace.realPath(target));
      const imported = workspace.read(target);
      const found = { ...each, source: file, via: via ?? each, path: target };
      if (!imported || depth >= hops) {
        imports.push({ ...found, outcome: imported ? "too deep" : "missing" });
        continue;
      }
      imports.push({ ...found, outcome: "loaded", item: itemOf(imported, sentText(imported, loading)) });
      queue.push({ file: imported, depth: depth + 1, via: found.via });
    }
  }
  const sent = sentText(source, loading);
  return { runtime, loading, sent, item: itemOf(source, sent), imports };
}

function candidate(workspace: Workspace, path: string): Candidate {
  const folders = (): string[] => [...selfAndAncestors(dirname(path))];
  return {
    path,
    name: nameOf(path),
    isTopLevel(levels = 0) {
      const folder = folders()[levels] ?? "/";
      return folder === workspace.options.home || isWithin(folder, rootOf(workspace, path));
    },
    has: (relativePath) => workspace.exists(resolve(dirname(path), relativePath)),
    hasAtOrAbove: (name) =>
      folders().some((folder) => folder !== workspace.options.home && workspace.exists(childPath(folder, name))),
    frontmatter() {
      const source = workspace.read(path);
      return source ? parseFrontmatter(source, layoutOf(source).yaml).values : {};
    },
  };
}
