import { quantity } from "../../../../shared/src/format";
import { isHeldBack } from "../../fixes/change";
import { changeOf } from "../../fixes/fix";
import { slimFix } from "../../fixes/move/slimInstructions";
import type { TextLever } from "../proposal";

export const referenceMatter: TextLever = (workspace, { path, name }) => {
  const change = changeOf(slimFix(workspace, path));
  if (isHeldBack(change)) return [];
  const loses = `The agent has to follow a link to read ${quantity(change.writes.length, "section")}.`;
  return [
    { id: `text/${name}/reference`, title: `Move reference matter out of ${name}`, change, loses, isLinked: true },
  ];
};
