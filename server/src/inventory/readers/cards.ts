import { isDeepStrictEqual } from "node:util";
import { isFirstSight } from "../../../../shared/src/collections";
import { cardOf, type Card } from "../../documents/card";
import { dirname, nameOf } from "../../files/paths";
import { SKIPPED_FOLDERS } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";
import type { Place } from "../../runtimes/runtime";

export const cardAt = query((workspace, path): Card | undefined => {
  const source = workspace.read(path);
  return source && { ...cardOf(source), hasBom: workspace.hasByteOrderMark(path) };
}, isDeepStrictEqual);

export function cardsUnder(workspace: Workspace, folder: string): Card[] {
  return placesUnder(workspace, folder).flatMap(({ path }) => (path.endsWith(".md") && cardAt(workspace, path)) || []);
}

export const MAY_BE_SHELVED = /\.(?:md|toml)$/i;

/** A runtime knows nothing of `.gitignore` or our `exclude`, so this is not the workspace search. */
export const placesUnder = query((workspace, top): (Place & { path: string })[] => {
  const kind = workspace.kindOf(top);
  if (kind !== "folder") {
    return kind ? [{ path: top, folder: dirname(top), steps: [nameOf(top)], isLink: false, isInSkill: false }] : [];
  }
  const seen = new Set([workspace.realPath(top)]);
  const below = (folder: string, above: string[], isInSkill: boolean): (Place & { path: string })[] => {
    const entries = workspace.entriesOf(folder);
    const isSkill = entries.some(({ name }) => name === "SKILL.md");
    return entries.flatMap(({ name, path, kind, isLink }) => {
      const steps = [...above, name];
      if (kind !== "folder") {
        const isWanted = isSkill || isInSkill ? name === "SKILL.md" : MAY_BE_SHELVED.test(name);
        return isWanted ? [{ path, folder: top, steps, isLink, isInSkill }] : [];
      }
      const isLoop = isLink && !isFirstSight(seen, workspace.realPath(path));
      return isLoop || SKIPPED_FOLDERS.has(name) ? [] : below(path, steps, isInSkill || isSkill);
    });
  };
  return below(top, [], false);
}, isDeepStrictEqual);
