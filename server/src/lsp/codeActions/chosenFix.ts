import { createHash } from "node:crypto";
import { dirname } from "pathe";
import { InputError } from "../../errors";
import { isHeldBack, type Change } from "../../fixes/change";
import { offersAt, type Cursor, type Offer } from "../../fixes/fixesAt";
import { findingsOn } from "../../rules/findings";
import { objectionTo } from "../../saving/checks";
import { oncePerVersion, type Span } from "../../text/sourceText";
import { nameOf } from "../../workspace/paths";
import { pathOf } from "../locations";
import type { Session } from "../session";

/** A command's argument. It names an offer and carries no text: the fix is worked out again when it is chosen. */
export interface Ticket {
  uri: string;
  selection: Span;
  id: string;
  /** Of the text for which the offer was made. */
  digest: string;
}

export function ticketFor(uri: string, { source, selection }: Cursor, { id }: Offer): Ticket {
  return { uri, selection, id, digest: digestOf(source) };
}

/** The change that a ticket stands for, given the disk as it is now. Throws `InputError` if there is none. */
export async function redeem(session: Session, ticket: Ticket | undefined): Promise<Change> {
  const { workspace } = session;
  const path = typeof ticket?.uri === "string" ? pathOf(ticket.uri) : undefined;
  if (!ticket || path === undefined) throw new InputError("This command runs from a code action.");
  // Not every editor reports changes on disk, and none reports them at once.
  workspace.changedOnDisk([dirname(path)]);
  const result = await workspace.settle(() => {
    const source = workspace.read(path);
    if (!source || digestOf(source) !== ticket.digest) return undefined;
    const offers = offersAt(
      workspace,
      { source, selection: ticket.selection, isAsked: true },
      findingsOn(workspace, path),
    );
    return offers.find(({ id }) => id === ticket.id)?.make();
  });
  if (!result) throw new InputError(`${nameOf(path)} has changed since that fix was offered. Choose it again.`);
  if (isHeldBack(result)) throw new InputError(result.heldBack);
  const objection = objectionTo(workspace, result, [path]);
  if (objection) throw new InputError(objection);
  return result;
}

const digestOf = oncePerVersion(({ text }) => createHash("sha256").update(text).digest("base64url"));
