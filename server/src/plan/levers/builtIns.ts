import { quantity } from "../../../../shared/src/format";
import { totalOf } from "../../../../shared/src/items";
import { everyCallTokens } from "../../fixes/savings";
import { basePartsOf, listedFor, type BasePart } from "../../inventory/accounts/base";
import type { Reader } from "../../inventory/readers/readers";
import type { Draft, Lever } from "../draft";
import type { Proposal, SettingEdit } from "../proposal";
import type { Session } from "../sessions";
import { editFor } from "../settingEdits";
import { hiding, isSettled, namedByOthers } from "./unused";

/** For each runtime, a step for its own tools that were never used, one for its skills and one for its subagents. */
export const builtIns: Lever = function* (draft) {
  for (const reader of draft.readers) {
    // Tools first: an unlisted skill may move into the tool that it explains.
    for (const kind of ["tool", "skill", "subagent"] as const) yield* proposalFor(draft, reader, kind);
  }
};

function* proposalFor(draft: Draft, reader: Reader, kind: BasePart["kind"]): Generator<Proposal> {
  const { workspace, isShared } = draft;
  const sessions = draft.sessionsOf(reader);
  const needed = namedByOthers(workspace, reader);
  const isUsed = ({ usedAs }: BasePart): boolean =>
    sessions.some(({ used }) =>
      usedAs.some((name) => ["tool", "skill", "subagent"].some((as) => used.has(`${as} ${name}`))),
    );
  const parts = (draft.ask(() => basePartsOf(workspace, reader)) ?? []).filter(
    (part) =>
      part.kind === kind &&
      !part.isEssential &&
      !isUsed(part) &&
      !needed.has(part.name) &&
      isSettled(sessions.filter((each) => had(each, part, reader))),
  );
  const sent = (edits: SettingEdit[]): { tokens: number; listed: number } | undefined => {
    const files = draft.filesAfter({ edits });
    const measure = (): ReturnType<typeof sent> => ({
      tokens: everyCallTokens(workspace, reader),
      listed: listedFor(workspace, reader).length,
    });
    return files && draft.ask(measure, files);
  };

  const [hidden, edits] = [[] as BasePart[], [] as SettingEdit[]];
  let now = sent([])!;
  for (const part of parts) {
    const edit = editFor(reader, part.hiddenBy, isShared);
    const next = edit && sent([...edits, edit]);
    // Some settings add tokens, and hiding a tool may take the user's own subagents with it.
    if (!next || next.tokens >= now.tokens || next.listed < now.listed) continue;
    now = next;
    hidden.push(part);
    edits.push(edit);
  }
  if (hidden.length === 0) return;
  yield {
    ...hiding(reader, edits),
    id: `${reader.runtime.id}/own-${kind}s`,
    title: `Hide ${quantity(hidden.length, `unused ${kind}`)} of ${reader.runtime.title}'s own`,
    items: hidden.map(({ name }) => name),
    shareIn: (session) => totalOf(hidden.filter((part) => had(session, part, reader))).tokens / totalOf(hidden).tokens,
  };
}

/** A release before the one that we measured may have lacked it, unless the record shows it. */
function had({ shown: { tools, listed }, version }: Session, { kind, name }: BasePart, { runtime }: Reader): boolean {
  const names = (kind === "tool" ? tools : listed.filter((each) => each.kind === kind)).map((each) => each.name);
  if (names.length > 0) return names.includes(name);
  return !version || version.localeCompare(runtime.base!.measured.version, "en", { numeric: true }) >= 0;
}
