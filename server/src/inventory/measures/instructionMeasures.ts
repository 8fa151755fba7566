import type { Workspace } from "../../project/workspace";
import type { Cut } from "../../runtimes/runtime";
import { cutsOf } from "../instructions/instructionCuts";
import { instructionsAt, type Instructions } from "../instructions/instructions";
import { cutMeasures, lineAround, restOfLine, type Measure, type Place } from "./measure";

export function instructionMeasures(workspace: Workspace, path: string): Measure[] {
  return instructionsAt(workspace, path).flatMap((instructions) => {
    const about = { subject: "instructions", item: instructions.item, reader: instructions.reader };
    return cutsOf(workspace, instructions).flatMap((cut) => cutMeasures(about, cut, () => placeOf(instructions, cut)));
  });
}

function placeOf({ item, imports }: Instructions, { effect, unit, cap, offset }: Cut): Place {
  const { source } = item;
  if (effect !== "advice") return restOfLine(source, offset);
  let lines = item.size.lines;
  const isOwnExcess = unit !== "lines" || lines > cap.value;
  const crossing = isOwnExcess ? undefined : imports.find((each) => (lines += each.item?.size.lines ?? 0) > cap.value);
  return crossing ? { source, span: crossing.via.span } : lineAround(source, item.offsetInFile!(offset));
}
