import { unifiedDiff, type FileVersions } from "../api/fixes";
import { shownPath } from "./project";
import { colors, print } from "./terminal";

export function printDiff(files: readonly FileVersions[]): void {
  const diff = unifiedDiff(files, shownPath);
  print(process.stdout.isTTY ? painted(diff) : diff, "diff");
}

const LINE_COLORS: Record<string, (text: string) => string> = { "+": colors.green, "-": colors.red, "@": colors.cyan };

function painted(diff: string): string {
  return diff
    .split(/\r?\n/)
    .map((line) => LINE_COLORS[line.charAt(0)]?.(line) ?? line)
    .join("\n");
}
