import { InputError } from "../../errors";
import { nameOf } from "../../files/paths";
import { isAlwaysLoaded } from "../../inventory/instructions/instructions";
import { query, type Workspace } from "../../project/workspace";
import { remembered } from "../../remembered";
import { isHeldBack, type Change } from "../change";
import { changeOf, type Fix } from "../fix";
import { sparingForeignFiles } from "../foreignFiles";
import { candidatesIn, type Amount, type Candidate } from "./candidates";
import { shapeOf } from "./cuts";
import { fitToBudget, whatStays } from "./fitToBudget";
import { moveChange } from "./moveChange";
import { originAt, type Origin } from "./origin";

/** Less is not worth a file, or the call that reads it. */
export const LEAST_SAVING = 120;

/** With `unsafe`, it moves other text too where the file has to lose more than its reference matter. */
export function slimFix(workspace: Workspace, path: string, excess?: Amount): Fix {
  return {
    id: `slim ${workspace.realPath(path)}`,
    kind: "usual",
    purpose: `Move reference matter out of ${nameOf(path)}`,
    plan({ unsafe }) {
      const origin = originAt(workspace, path);
      if (!unsafe || !excess || !origin || isPersonal(path)) return withoutReferenceMatter(workspace, path);
      const { lines, tokens } = origin.sizeOf(origin.source);
      if (excess.lines >= lines || excess.tokens >= tokens) {
        throw new InputError(
          "What it imports or inherits passes the limit alone, so no move out of it will do. Shorten those files.",
        );
      }
      const within = (size: number, over: number): number => (over > 0 ? size - over : Infinity);
      const budget = { lines: within(lines, excess.lines), tokens: within(tokens, excess.tokens) };
      return fitToBudget({ ...origin, budget }, { unsafe });
    },
  };
}

/** Whether a file is sent on every call, and a safe move would take something out of it. */
export function hasReferenceMatter(workspace: Workspace, path: string): boolean {
  return (
    isAlwaysLoaded(workspace, path) && !isHeldBack(changeOf(sparingForeignFiles(workspace, slimFix(workspace, path))))
  );
}

/** Instructions are paid for on every call, so all their reference matter moves, and not just enough to fit. */
const withoutReferenceMatter = query((workspace, path): Change => {
  const origin = originAt(workspace, path);
  if (!origin) throw new InputError(`${nameOf(path)} is not Markdown. Shorten it by hand.`);
  if (isPersonal(path))
    throw new InputError("It is personal, and a new file might be committed. Move a section yourself.");
  const cuts = referenceCuts(origin);
  if (cuts.length === 0) throw new InputError(`It has no reference matter worth a file. ${whatStays(origin)}`);
  return moveChange(origin, cuts, {});
});

/** In the file's order. */
export const referenceCuts = remembered((origin: Origin): Candidate[] => {
  const cuts: Candidate[] = [];
  // A run would hide headings, which tell the agent what there is to read.
  const worthwhile = candidatesIn(origin, false).filter(
    (cut) => cut.saves.tokens >= LEAST_SAVING && shapeOf(origin.outline, cut) !== "run",
  );
  for (const cut of worthwhile.sort((a, b) => b.saves.tokens - a.saves.tokens)) {
    if (cuts.every(({ from, to }) => to <= cut.from || cut.to <= from)) cuts.push(cut);
  }
  return cuts.sort((a, b) => a.from - b.from);
});

export function isPersonal(path: string): boolean {
  return /\.(?:local|override)\.md$/i.test(path);
}
