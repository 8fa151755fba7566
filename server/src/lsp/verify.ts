import { PUT_BACK, VERIFY, type PutBackParams } from "../../../shared/src/verify";
import { canonicalPath } from "../api/files";
import { saveChange } from "../api/fixes";
import { projectOf, type Project } from "../api/project";
import { changeToPutBack, verifyEdits } from "../api/verify";
import type { ConnectedEditor } from "./codeActions/editor";
import type { Session } from "./session";

export function registerVerify(session: Session, editor: ConnectedEditor): void {
  const { workspace } = session;
  const projectIn = async (folder: string): Promise<Project> => {
    await session.configured;
    // An agent has just rewritten the files, and the editor may not have said so yet.
    workspace.changedOnDisk([canonicalPath(folder)]);
    return projectOf(workspace, [canonicalPath(folder)]);
  };

  session.handle(VERIFY, async ({ folder }: { folder: string }) => verifyEdits(await projectIn(folder)));
  session.handle(PUT_BACK, async ({ folder, change: difference }: PutBackParams) => {
    const change = await changeToPutBack(await projectIn(folder), difference);
    await saveChange(workspace, change, [change.source.path], editor).finally(() => void session.changed.fire());
    await editor.reveal(change);
  });
}
