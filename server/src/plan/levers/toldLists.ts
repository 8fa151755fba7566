import { quantity } from "../../../../shared/src/format";
import { isHeldBack } from "../../fixes/change";
import { changeOf } from "../../fixes/fix";
import { originAt } from "../../fixes/move/origin";
import { toldListsFix } from "../../fixes/move/toldLists";
import type { TextLever } from "../proposal";

export const toldLists: TextLever = (workspace, { path, name }) => {
  const origin = originAt(workspace, path);
  const change = origin && changeOf(toldListsFix(origin));
  if (!change || isHeldBack(change)) return [];
  const loses = `The agent has to look in the repository, or follow a link, for ${quantity(change.writes.length, "list")}.`;
  return [{ id: `text/${name}/lists`, title: `${change.title} out of ${name}`, change, loses, isLinked: true }];
};
