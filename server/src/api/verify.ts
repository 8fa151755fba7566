import type { Difference, Verification, VerifyResult } from "../../../shared/src/verify";
import { InputError } from "../errors";
import { isHeldBack, type Change } from "../fixes/change";
import { problemMeasuring } from "../inventory/measures/fileItems";
import { isInstructionsPath } from "../inventory/instructions/instructions";
import { shortName } from "../saving/checks";
import { putBack } from "../verify/putBack";
import { verify } from "../verify/verify";
import { projectAt, type EarlierProject, type Project } from "./project";

export async function verifyProject(project: Project, earlier: EarlierProject): Promise<Verification> {
  const unread = [earlier, project].flatMap(({ workspace, files }) =>
    files.flatMap((path) => {
      const problem = isInstructionsPath(workspace, path) && problemMeasuring(workspace, path);
      const when = workspace === project.workspace ? "now" : `at ${earlier.ref}`;
      return problem ? `${shortName(workspace, path)} cannot be read ${when}: ${problem}.` : [];
    }),
  );
  return { ...(await project.workspace.settle(() => verify(earlier, project))), notes: [...earlier.notes, ...unread] };
}

/** For an editor: against the last commit, with the texts in which the changes stood. */
export async function verifyEdits(project: Project): Promise<VerifyResult> {
  const earlier = projectAt(project, "HEAD");
  const verification = await verifyProject(project, earlier);
  const paths = new Set(verification.changes.map(({ path }) => path));
  const texts = [...paths].map((path) => [path, earlier.workspace.read(path)!.text] as const);
  return { ...verification, earlier: Object.fromEntries(texts) };
}

/** Worked out on the text as it is now. Throws `InputError` where it cannot be made. */
export async function changeToPutBack(project: Project, { path, start, text, fate }: Difference): Promise<Change> {
  const earlier = projectAt(project, "HEAD");
  const { changes } = await verifyProject(project, earlier);
  const same = changes.filter((each) => each.path === path && each.start === start && each.text === text);
  const difference = same.find((each) => each.fate === fate) ?? same[0];
  if (!difference) throw new InputError("That text is no longer missing. Verify again.");
  const change = putBack(earlier.workspace.read(path)!, project.workspace.read(path), difference, changes);
  if (isHeldBack(change)) throw new InputError(change.heldBack);
  return change;
}
