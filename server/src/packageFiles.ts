import path from "node:path";

// Bundled, this code runs from dist/. The tests run it from server/src/.
const PACKAGE_ROOT = path.resolve(__dirname, path.basename(__dirname) === "dist" ? ".." : "../..");

/** The absolute path of a file that ships with the product, such as `dist/tree-sitter.wasm` or `docs/rules.md`. */
export function packageFile(relativePath: string): string {
  return path.join(PACKAGE_ROOT, relativePath);
}
