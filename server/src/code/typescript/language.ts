import { dirname, resolve } from "../../files/paths";
import { importRoots, readFirst } from "../source/modules";
import { parse } from "../source/parser";
import { emptyProgram, type Language } from "../source/program";
import { SyntaxReader } from "./syntaxReader";

const SUFFIXES = [".ts", ".tsx", ".js", ".mts", ".mjs", ".cts", ".cjs", ".jsx", "/index.ts", "/index.js"];

export const TYPESCRIPT: Language = {
  replacesOnce: true,
  readProgram(source) {
    const program = emptyProgram(source);
    // JavaScript may hold JSX, whatever its extension.
    new SyntaxReader(program).read(parse(/\.[cm]?ts$/i.test(source.path) ? "typescript" : "tsx", source.text).root);
    return program;
  },

  findModule(specifier, importer, reader) {
    const path = specifier.replace(/\.[cm]?[jt]sx?$/, "");
    const files = stemsOf(path, importer).flatMap((stem) => SUFFIXES.map((suffix) => stem + suffix));
    return readFirst(files, reader);
  },
};

function stemsOf(path: string, importer: string): string[] {
  if (/^\.\.?(\/|$)/.test(path)) return [resolve(dirname(importer), path)];
  // By convention, `@/` and `~/` stand for a project's root or its src folder.
  const roots = /^[@~]\//.test(path) ? importRoots(importer) : [];
  return roots.map((root) => resolve(root, path.slice(2)));
}
