import type { Lever } from "../draft";
import { editFor } from "../settingEdits";

/** What a runtime adds because of the project, where a setting stops that. It is the project's, so the team's file has it. */
export const framing: Lever = function* ({ readers }) {
  for (const reader of readers) {
    const { id, title } = reader.runtime;
    for (const { name, hiddenBy } of reader.installed ? [] : (reader.runtime.framing?.(reader) ?? [])) {
      const edit = editFor(reader, hiddenBy, true);
      if (!edit) continue;
      yield {
        id: `${id}/${edit.path.join(".")}`,
        kind: "setting",
        safe: false,
        reader,
        edits: [edit],
        title: `Leave out ${title}'s ${name.toLowerCase()}`,
        loses: "The model has to look for itself where a task needs it.",
      };
    }
  }
};
