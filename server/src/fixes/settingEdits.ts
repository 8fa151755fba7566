import { nameOf } from "../files/paths";
import { editsBetween } from "../text/dataEdits";
import { SourceText, type Span, type TextEdit } from "../text/sourceText";
import { rewriteYaml } from "../text/yamlEdit";

/** The edits that make the YAML in a span of whole lines hold `wanted`. */
export function settingEdits(source: SourceText, yaml: Span, wanted: object): TextEdit[] {
  const before = new SourceText(nameOf(source.path), source.slice(yaml));
  return editsBetween(before.text, rewriteYaml(before, wanted).text, yaml.start);
}
