import { dirname, resolve } from "../../files/paths";
import type { Workspace } from "../../project/workspace";

/**
 * The file that `target` means in the text of `file`. Where a link led to `file`, what is not beside the link is
 * looked for beside the real file, since that is where `..` leads and where its author put it.
 */
export function fileNamedIn(
  workspace: Workspace,
  file: string,
  target: string,
  locateFrom = (from: string): string => resolve(dirname(from), target),
): string {
  const [beside, real] = [locateFrom(file), workspace.realPath(file)];
  if (real === file || workspace.exists(beside)) return beside;
  const besideReal = locateFrom(real);
  return workspace.exists(besideReal) ? besideReal : beside;
}
