import { listOf } from "../../../../shared/src/format";
import { InputError } from "../../api/errors";
import { nameOf, SourceText } from "../../api/files";
import { isDocumentPath } from "../../api/findings";
import { saveChange, shortName, type Change } from "../../api/fixes";
import { asText } from "../plainText";
import type { Session } from "../session";

const MOST_FOLLOWED = 20;

interface Followed {
  change: Change;
  /** Those that it made, and that a runtime finds by itself. */
  files: Change["writes"];
  /** The source as it left it. */
  edited: string;
  state: "sent" | "made" | "undone" | "removed";
}

/**
 * The editor's Undo gives a source its text back, and leaves a new rule or skill loading. This offers to delete that,
 * and writes it again on Redo.
 */
export class Leftovers {
  private followed: Followed[] = [];

  constructor(private readonly session: Session) {
    session.changed.event(() => this.followed.forEach((each) => this.review(each)));
  }

  /** For a change that has just been made. */
  follow(change: Change): void {
    const files = change.writes.filter(
      ({ path, replaces }) => !replaces && isDocumentPath(this.session.workspace, path),
    );
    if (files.length === 0) return;
    const others = this.followed.filter((each) => each.files[0]!.path !== files[0]!.path);
    const edited = change.source.withEdits(change.edits).text;
    this.followed = [...others.slice(1 - MOST_FOLLOWED), { change, files, edited, state: "sent" }];
  }

  private review(followed: Followed): void {
    const { session } = this;
    const { change, files, edited, state } = followed;
    const { path } = change.source;
    if (session.workspace.read(path)?.text === edited) {
      followed.state = "made";
      if (state === "removed") void session.inTurn(() => this.save(change, { writes: files }));
    } else if (state === "made" && this.isBack(change) && files.some((file) => session.workspace.exists(file.path))) {
      followed.state = "undone";
      session.inBackground(this.offerRemoval(followed));
    }
  }

  /** On disk too, so that closing the tab cannot lose the text. */
  private isBack({ source, edits }: Change): boolean {
    const { workspace, disk } = this.session;
    const saved = disk.read(source.path).text;
    const versions = [workspace.read(source.path), saved === undefined ? saved : new SourceText(source.path, saved)];
    return versions.every((version) => edits.every((edit) => version?.text.includes(source.slice(edit))));
  }

  private async offerRemoval(followed: Followed): Promise<void> {
    const { session } = this;
    const { change, files } = followed;
    const name = nameOf(change.source.path);
    const names = listOf(files.map(({ path }) => shortName(session.workspace, path)));
    const offer = asText(`${name} has its text back, and ${names} still loads.`);
    if (!(await session.connection.window.showWarningMessage(offer, { title: "Delete It" }))) return;
    await session.inTurn(async () => {
      if (!this.isBack(change)) throw new InputError(`${name} no longer has that text, so ${names} stays.`);
      if (!files.some(({ path }) => session.workspace.isUnsaved(path))) await this.save(change, { removes: files });
      if (files.some(({ path }) => session.workspace.exists(path)))
        throw new InputError(`${names} has been edited, so it stays. Delete it yourself if you do not need it.`);
      followed.state = "removed";
    });
  }

  private save(change: Change, part: Pick<Partial<Change>, "writes" | "removes">): Promise<void> {
    const { workspace, changed } = this.session;
    const saving = saveChange(workspace, { ...change, edits: [], writes: [], ...part }, [change.source.path]);
    return saving.finally(() => void changed.fire());
  }
}
