import { asJson } from "../../../../shared/src/format";
import { projectAt, projectOf } from "../../api/project";
import { verifyProject } from "../../api/verify";
import { openProject, shownPath } from "../project";
import { print } from "../terminal";
import { verificationText } from "./text";

export interface VerifyFlags {
  since: string;
  all?: boolean;
  format: "text" | "json";
}

/** Gives the exit status. */
export async function verify({ since, all = false, format }: VerifyFlags): Promise<number> {
  // Text may move anywhere in the project, so all of it is read from any folder.
  const project = projectOf(openProject([], {}).workspace);
  const { accounts, notes, ...found } = await verifyProject(project, projectAt(project, since));
  const changes = found.changes.map(({ to, ...change }) => ({
    ...change,
    path: shownPath(change.path),
    to: to && { ...to, path: shownPath(to.path) },
  }));
  if (format === "json") {
    const listed = changes.map(({ start, end, ...change }) => change);
    print(asJson({ version: 1, accounts, changes: listed, notes }), format);
  } else print(verificationText({ accounts, changes, notes }, since, all));
  return changes.some(({ fails }) => fails) ? 1 : 0;
}
