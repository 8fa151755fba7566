import { getOrMake } from "../../../../shared/src/collections";
import type { SourceReader, SourceText } from "../../text/sourceText";
import { childPath, dirname, selfAndAncestors } from "../../files/paths";
import type { Expression, Language, Program, Scope } from "./program";
import type { ModuleValue, Value } from "./values";

/** Tool files tend to import the same few modules, and an open file is read for its tools, policies and help. */
const REMEMBERED_PROGRAMS = 32;
const programs = new Map<string, Program>();

export function programOf(source: SourceText, language: Language): Program {
  const remembered = programs.get(source.path);
  const program = remembered?.source === source ? remembered : language.readProgram(source);
  programs.delete(source.path);
  programs.set(source.path, program);
  if (programs.size > REMEMBERED_PROGRAMS) programs.delete(programs.keys().next().value!);
  return program;
}

/** The modules that one reading has opened, and the names that they export. Each file is read once, so its definitions keep their identity. */
export class Modules {
  private readonly byPath = new Map<string, Program>();
  private readonly byImport = new Map<string, ModuleValue>();

  constructor(
    private readonly language: Language,
    private readonly reader: SourceReader,
    private readonly evaluate: (expression: Expression, scope: Scope) => Value,
  ) {}

  programOf(source: SourceText): Program {
    return getOrMake(this.byPath, source.path, () => programOf(source, this.language));
  }

  open(name: string, importer: string | undefined): ModuleValue {
    return getOrMake(this.byImport, `${importer}\n${name}`, () => {
      const source = importer === undefined ? undefined : this.language.findModule(name, importer, this.reader);
      return { kind: "module", name, importer, program: source && this.programOf(source) };
    });
  }

  /** What a module exports under `name`, or else its submodule of that name. */
  member(module: ModuleValue, name: string): Value {
    const submodule = (): string => this.language.submodule?.(module.name, name) ?? `${module.name}.${name}`;
    return this.exported(module.program, name) ?? this.open(submodule(), module.importer);
  }

  /** A name that no scope binds comes from a wildcard import, or from outside. */
  undeclared(name: string, source: SourceText): Value {
    const program = this.programOf(source);
    const imported = program.scope.bindings.has(name) ? undefined : this.exported(program, name);
    return imported ?? { kind: "module", name };
  }

  private exported(program: Program | undefined, name: string, seen = new Set<Program>()): Value | undefined {
    if (!program || seen.has(program)) return undefined;
    seen.add(program);
    const own = program.scope.bindings.get(name)?.at(-1);
    if (own) {
      const value = this.evaluate(own.value, program.scope);
      // `from . import models`, in a package's own __init__.py, means the submodule.
      return value.kind === "unknown" && own.value.kind === "member" ? undefined : value;
    }
    for (const specifier of program.wildcards) {
      const value = this.exported(this.open(specifier, program.source.path).program, name, seen);
      if (value) return value;
    }
    return undefined;
  }
}

/** The nearest few folders that hold `file`, nearest first. */
export function foldersAbove(file: string): string[] {
  return [...selfAndAncestors(dirname(file))].slice(0, 8);
}

/** Where an import that is not relative may start. */
export function importRoots(importer: string): string[] {
  return foldersAbove(importer).flatMap((folder) => [folder, childPath(folder, "src")]);
}

export function readFirst(paths: string[], reader: SourceReader): SourceText | undefined {
  for (const path of paths) {
    const source = reader.read(path);
    if (source) return source;
  }
  return undefined;
}
