import { dirname, resolve } from "../../files/paths";
import { foldersAbove, readFirst } from "../source/modules";
import { parse } from "../source/parser";
import { emptyProgram, type Language } from "../source/program";
import { SyntaxReader } from "./syntaxReader";

const SUFFIXES = [".ts", ".tsx", ".js", ".mts", ".mjs", ".cts", ".cjs", ".jsx", "/index.ts", "/index.js"];

export const TYPESCRIPT: Language = {
  readProgram(source) {
    const program = emptyProgram(source);
    // JavaScript may hold JSX, whatever its extension.
    new SyntaxReader(program).read(parse(/\.[cm]?ts$/i.test(source.path) ? "typescript" : "tsx", source.text).root);
    return program;
  },

  findModule(specifier, importer, reader) {
    const path = specifier.replace(/\.[cm]?[jt]sx?$/, "");
    // By convention, `@/` and `~/` stand for a project's root or its src folder.
    const stems = /^[@~]\//.test(path)
      ? foldersAbove(importer).flatMap((folder) => [
          resolve(folder, path.slice(2)),
          resolve(folder, "src", path.slice(2)),
        ])
      : /^\.\.?(\/|$)/.test(path)
        ? [resolve(dirname(importer), path)]
        : [];
    return readFirst(
      stems.flatMap((stem) => SUFFIXES.map((suffix) => stem + suffix)),
      reader,
    );
  },
};
