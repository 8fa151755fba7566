import fs from "node:fs";
import path from "node:path";
import { causeOf } from "./errors";

// Bundled, this code runs from dist/. The tests run it from server/src/.
const PACKAGE_ROOT = path.resolve(__dirname, path.basename(__dirname) === "dist" ? ".." : "../..");

/** The absolute path of a file that ships with the product, such as `dist/tree-sitter.wasm` or `docs/rules.md`. */
export function packageFile(relativePath: string): string {
  return path.join(PACKAGE_ROOT, relativePath);
}

/** A failure here is ours. The system's own error would be taken for a fault in the user's files. */
export function readPackageFile(relativePath: string): Buffer {
  try {
    return fs.readFileSync(packageFile(relativePath));
  } catch (error) {
    throw new Error(`Cannot read ${packageFile(relativePath)}: ${causeOf(error)}`, { cause: error });
  }
}
