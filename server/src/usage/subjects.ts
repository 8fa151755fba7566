import fs from "node:fs";
import type { UsedItem } from "../../../shared/src/usage";
import { dirname, isWithin, relative } from "../files/paths";
import type { Scope } from "../inventory/accounts/account";
import { runtimeAccounts } from "../inventory/accounts/runtimeAccounts";
import { itemId } from "../inventory/item";
import { isCapturePath } from "../inventory/servers/captures";
import type { Workspace } from "../project/workspace";

/** Something whose uses are counted. It is plain data, so that another thread can do the counting. */
export interface Subject extends Pick<UsedItem, "id" | "kind" | "name" | "path" | "shared"> {
  /** What is sent for it. Each session's model counts it in its own tokens. */
  text: string;
  /** In place of the text, for what only a recording shows. */
  tokens?: number;
  /** It is sent on every call, not only once it is used. */
  isStanding: boolean;
}

export interface ProjectSubject extends Subject {
  path: string;
  /** The id of the runtime that loads it, which is also the name of that runtime's format. */
  runtime: string;
  /** Its path from the project's root. */
  place: string;
  /** In milliseconds since 1970. */
  created: number;
}

/** What the project's runtimes load from files. */
export function subjectsIn(workspace: Workspace, scope: Scope): ProjectSubject[] {
  return runtimeAccounts(workspace, scope).flatMap((account) =>
    [...account.standing, ...account.later()]
      // A session's own record tells which MCP servers it had, and what each cost.
      .filter(({ kind, source }) => kind !== "framing" && !isCapturePath(source.path))
      .map((item) => {
        const {
          kind,
          name,
          load,
          size,
          source: { path },
        } = item;
        return {
          id: itemId(workspace, item),
          kind,
          name,
          path,
          text: size.text,
          shared: !workspace.options.roots.some((root) => isWithin(root, path)),
          isStanding: load === "always",
          runtime: account.reader!.runtime.id,
          place: relative(account.path, path),
          created: Math.min(createdAt(path), kind.startsWith("skill") ? createdAt(dirname(path)) : Infinity),
        };
      }),
  );
}

/** An editor that saves by replacing a file makes it new again, which is why a skill's folder is asked too. */
export function createdAt(path: string): number {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats ? Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs) : Infinity;
}
