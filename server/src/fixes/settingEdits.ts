import { diffLines } from "diff";
import { InputError } from "../errors";
import { insertion, SourceText, type Span, type TextEdit } from "../text/sourceText";
import { rewriteYaml } from "../text/yamlEdit";
import { nameOf } from "../files/paths";
import type { HeldBack } from "./change";

/** The edits that make the YAML in a span of whole lines hold `wanted`. */
export function settingEdits(source: SourceText, yaml: Span, wanted: object): TextEdit[] | HeldBack {
  const before = new SourceText(nameOf(source.path), source.slice(yaml));
  try {
    return editsBetween(before.text, rewriteYaml(before, wanted).text, yaml.start);
  } catch (error) {
    if (error instanceof InputError) return { heldBack: error.message };
    throw error;
  }
}

function editsBetween(before: string, after: string, offset: number): TextEdit[] {
  const edits: TextEdit[] = [];
  for (const { added, removed, value } of diffLines(before, after)) {
    if (added && edits.at(-1)?.end === offset) edits.at(-1)!.text += value;
    else if (added) edits.push(insertion(offset, value));
    else if (removed) edits.push({ start: offset, end: offset + value.length, text: "" });
    if (!added) offset += value.length;
  }
  return edits;
}
