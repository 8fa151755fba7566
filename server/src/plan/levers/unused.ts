import { quantity } from "../../../../shared/src/format";
import { listedFor } from "../../inventory/accounts/base";
import { shelvedFor } from "../../inventory/listings/shelves";
import { cardAt } from "../../inventory/readers/cards";
import type { Reader } from "../../inventory/readers/readers";
import { mcpServersOf } from "../../inventory/servers/mcpServers";
import type { Workspace } from "../../project/workspace";
import { keyOfInvocation, serverKey } from "../../recordings/digest/invocations";
import { stringsIn } from "../../runtimes/kit/instructions";
import { createdAt } from "../../usage/subjects";
import type { Lever } from "../draft";
import type { Proposal, SettingEdit } from "../proposal";
import type { Session } from "../sessions";
import { editFor, isForAllProjects } from "../settingEdits";

const ENOUGH = { sessions: 10, ms: 7 * 24 * 60 * 60_000 };

/** Whether so many sessions, over so many days, had a thing that none of them used. */
export function isSettled(loaders: readonly Session[]): boolean {
  return loaders.length >= ENOUGH.sessions && loaders.at(-1)!.start - loaders[0]!.start >= ENOUGH.ms;
}

type Listed = Session["shown"]["listed"][number];

/** A record that shows its listing, of that `kind`, is believed. Otherwise a file was loaded if it is older than the session. */
export function loadersOf(
  sessions: readonly Session[],
  path: string,
  isOwn: (entry: Listed) => boolean,
  kind?: Listed["kind"],
): Session[] {
  const created = createdAt(path);
  return sessions.filter(({ shown: { listed }, start }) =>
    listed.some((each) => !kind || each.kind === kind) ? listed.some(isOwn) : created <= start,
  );
}

/** A hiding step. In the home folder's file it would also reach projects whose sessions were not read. */
export function hiding(
  reader: Reader,
  edits: SettingEdit[],
): Pick<Proposal, "kind" | "safe" | "loses" | "reader" | "edits"> {
  const reachesOthers = edits.some((edit) => isForAllProjects(reader, edit));
  const loses = reachesOthers ? "Your other projects lose it too, and their sessions were not read." : null;
  return { kind: "hide", safe: !reachesOthers, loses, reader, edits };
}

const NOUNS = { skill: "skill", command: "command", subagent: "subagent", server: "MCP server" };

/** A step for each skill, command, subagent or MCP server that was always there and never used. */
export const unused: Lever = function* (draft) {
  const { workspace } = draft;
  for (const reader of draft.readers) {
    const sessions = draft.sessionsOf(reader);
    const used = [...new Set(sessions.flatMap((session) => [...session.used]))];
    const needed = namedByOthers(workspace, reader);
    const servers = mcpServersOf(workspace, reader).filter(({ isOff }) => !isOff);
    const things = [
      ...listedFor(workspace, reader).map(({ kind, name, path }) => ({ kind, name, path, site: reader })),
      ...servers.map(({ name, file, reader: site }) => ({ kind: "server" as const, name, path: file, site })),
    ];
    for (const { kind, name, path, site } of things) {
      const calledAs = kind === "command" ? "skill" : kind;
      const keys = [
        keyOfInvocation({ kind: calledAs, name }),
        ...(kind === "server" ? [] : [keyOfInvocation({ kind: "file", name: path })]),
      ];
      // Runtimes differ in how a tool is named after its server, so any tool that bears the name counts.
      const isUse = (key: string): boolean =>
        keys.includes(key) ||
        (kind === "server" && key.startsWith("tool ") && serverKey(key).includes(serverKey(name)));
      if (used.some(isUse) || needed.has(name.replace(/^.*:/, ""))) continue;
      const isOwn = (entry: Listed): boolean => keyOfInvocation(entry) === keys[0];
      const loaders = loadersOf(sessions, path, isOwn, calledAs);
      const edit =
        isSettled(loaders) &&
        editFor(reader, reader.runtime.hiding?.settingFor(kind, name, site, path), draft.isShared, path);
      if (!edit) continue;
      yield {
        ...hiding(reader, [edit]),
        id: `${reader.runtime.id}/${kind}/${name}`,
        title: `Hide the ${NOUNS[kind]} ${name}, unused in ${quantity(loaders.length, `${reader.runtime.title} session`)}`,
        items: [name],
        shareIn: (session) => Number(loaders.includes(session)),
        recordedTokens: kind === "server" ? loaders.at(-1)!.shown.listed.find(isOwn)?.tokens : undefined,
      };
    }
  }
};

/** A skill may run in a subagent, and a subagent preload skills and use servers, with no call that a session would show. */
export function namedByOthers(workspace: Workspace, reader: Reader): Set<string> {
  const names = [...shelvedFor(workspace, reader).values()].flatMap(({ path }) => {
    const { agent, skills, mcpServers } = cardAt(workspace, path)?.fields ?? {};
    return [agent, skills, mcpServers].flatMap(stringsIn).flatMap((each) => each.split(/[\s,]+/));
  });
  return new Set(names.map((name) => name.replace(/^.*:/, "")));
}
