// The project's files that a program is made of, so that its capture goes out of date with them.
import { PYTHON } from "../code/python/language";
import { isPythonPath, isToolLanguage } from "../code/readTools";
import { TYPESCRIPT } from "../code/typescript/language";
import { dirname, isWithin, relative, resolve } from "../files/paths";
import { digestOf } from "../inventory/servers/captures";
import { CAPTURE_FOLDER } from "../documents/captureFile";
import { filesUnder } from "../project/search";
import type { Workspace } from "../project/workspace";
import type { SourceText } from "../text/sourceText";

/** Settings that differ on each machine, and what is installed or built, would make every other checkout stale. */
const NOT_SOURCE = /(?:^|\/)(?:\.env[^/]*$|[^/]*\.env$|(?:node_modules|\.?venv|dist|build)\/)/;
const SCRIPT_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|(?:\\\n|[^\n#;])+)/gm;
const QUOTED_PATH = /(?<=["'`])[\w.][\w./-]*(?=["'`])/g;
const PROSE_FILE = /["'`]([\w./-]+\.(?:md|txt|prompt|j2|jinja2?|ya?ml))["'`]/g;

/** The files that a command's words name, as a path or as Python's `-m MODULE`. */
export function filesNamedBy(workspace: Workspace, folder: string, words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    const path = resolve(folder, word.replace(/^-[\w-]+=/, ""));
    if (workspace.kindOf(path) === "file") return index === 0 && !workspace.read(path) ? [] : path;
    const modules = words[index - 1] === "-m" ? [word, `${word}.__main__`] : [];
    return modules.flatMap((name) => PYTHON.findModule(name, resolve(folder, "_"), workspace)?.path ?? []);
  });
}

export function isSource(root: string, path: string): boolean {
  const inner = relative(root, path);
  return isWithin(root, path) && !inner.startsWith(`${CAPTURE_FOLDER}/`) && !NOT_SOURCE.test(inner);
}

/** A digest of each of `named`, and of all that they import or name in turn, by its path from `root`. */
export function sourcesOf(workspace: Workspace, root: string, folder: string, named: string[]): Record<string, string> {
  // What git ignores is not in another checkout.
  const shared = new Set(filesUnder(workspace, root));
  const paths = new Set(named.filter((path) => isSource(root, path)));
  const digests: Record<string, string> = {};
  for (const path of paths) {
    const source = workspace.read(path);
    if (!source) continue;
    digests[relative(root, path)] = digestOf(source.text);
    for (const used of usedBy(workspace, source, folder)) if (shared.has(used) && isSource(root, used)) paths.add(used);
  }
  return digests;
}

/** The files and folders that a source names in quotes. */
export function pathsQuotedIn(workspace: Workspace, path: string, folder: string): string[] {
  const names = new Set(isToolLanguage(path) ? workspace.read(path)?.text.match(QUOTED_PATH) : []);
  const paths = [...names].flatMap((name) => [resolve(dirname(path), name), resolve(folder, name)]);
  return paths.filter((each) => workspace.exists(each));
}

/** Read from the text, so an import inside a function counts too. One too many does no harm. */
function usedBy(workspace: Workspace, { path, text }: SourceText, folder: string): string[] {
  if (!isToolLanguage(path)) return [];
  const [language, specifiers] = isPythonPath(path)
    ? [PYTHON, pythonImports(text)]
    : [TYPESCRIPT, [...text.matchAll(SCRIPT_IMPORT)].map((match) => match[1]!)];
  const besides = (name: string): string[] => [resolve(dirname(path), name), resolve(folder, name)];
  return [
    ...specifiers.flatMap((specifier) => language.findModule(specifier, path, workspace)?.path ?? []),
    ...specifiers.filter((specifier) => specifier.startsWith(".")).map((specifier) => besides(specifier)[0]!),
    ...[...text.matchAll(PROSE_FILE)].flatMap((match) => besides(match[1]!)),
  ];
}

function pythonImports(text: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from, list]) => {
    const names = list!
      .replace(/#.*/g, "")
      .split(",")
      .flatMap((each) => /[\w.]+/.exec(each)?.[0] ?? []);
    const modules = from ? [from, ...names.map((name) => PYTHON.submodule!(from, name))] : names;
    // Each package on the way runs too.
    return modules.flatMap((name) => [
      name,
      ...[...name.matchAll(/(?<=\w)\./g)].map(({ index }) => name.slice(0, index)),
    ]);
  });
}
