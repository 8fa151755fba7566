import { LSPErrorCodes, ResponseError } from "vscode-languageserver";
import { PUT_BACK, VERIFY, type PutBackParams } from "../../../shared/src/verify";
import { describeFailure } from "../api/errors";
import { canonicalPath } from "../api/files";
import { saveChange } from "../api/fixes";
import { projectOf, type Project } from "../api/project";
import { changeToPutBack, verifyEdits } from "../api/verify";
import { ConnectedEditor } from "./codeActions/editor";
import type { Session } from "./session";

export function registerVerify(session: Session): void {
  const { connection, workspace } = session;
  const editor = new ConnectedEditor(session);
  const about = async <Answer>(folder: string, ask: (project: Project) => Promise<Answer>): Promise<Answer> => {
    try {
      await session.configured;
      // An agent has just rewritten the files, and the editor may not have said so yet.
      workspace.changedOnDisk([canonicalPath(folder)]);
      return await ask(projectOf(workspace, [canonicalPath(folder)]));
    } catch (error) {
      throw new ResponseError(LSPErrorCodes.RequestFailed, describeFailure(error));
    }
  };
  connection.onRequest(VERIFY, ({ folder }: { folder: string }) => about(folder, verifyEdits));
  connection.onRequest(PUT_BACK, ({ folder, change: difference }: PutBackParams) =>
    about(folder, async (project) => {
      const change = await changeToPutBack(project, difference);
      await saveChange(workspace, change, [change.source.path], editor).finally(() => void session.changed.fire());
      await editor.reveal(change);
    }),
  );
}
