import { quantity } from "../../../../shared/src/format";
import { shelvedFor } from "../../inventory/listings/shelves";
import { pluginReadersOf } from "../../inventory/readers/readers";
import { keyOfInvocation, serverKey } from "../../recordings/digest/invocations";
import type { Lever } from "../draft";
import { editFor } from "../settingEdits";
import { isSettled, loadersOf, namedByOthers } from "./unused";

/** A step for each plugin of which nothing was ever invoked, where its skills cannot be hidden one by one. */
export const unusedPlugins: Lever = function* (draft) {
  const { workspace } = draft;
  for (const reader of draft.readers) {
    const sessions = draft.sessionsOf(reader);
    if (!reader.runtime.plugins?.turnOff || !isSettled(sessions)) continue;
    const wanted = [...sessions.flatMap(({ used }) => [...used].map(nameIn)), ...namedByOthers(workspace, reader)];
    for (const plugin of pluginReadersOf(workspace, reader)) {
      const { id, name, root } = plugin.installed!;
      // A user may type a skill's name without the plugin's.
      const bareNames = [...shelvedFor(workspace, reader).values()]
        .filter((each) => each.reader === plugin)
        .map(({ path }) => nameIn(keyOfInvocation({ kind: "file", name: path })));
      const isOwn = (each: string): boolean =>
        each.startsWith(`${name}:`) || each.startsWith(`plugin_${serverKey(name)}_`);
      if (wanted.some((each) => isOwn(each) || bareNames.includes(each))) continue;
      const loaders = loadersOf(sessions, root, (entry) => isOwn(entry.name));
      const edit = isSettled(loaders) && editFor(reader, reader.runtime.plugins.turnOff(id!), draft.isShared);
      if (!edit) continue;
      yield {
        id: `${reader.runtime.id}/plugin/${name}`,
        kind: "hide",
        title: `Turn off the plugin ${name}, unused in ${quantity(loaders.length, `${reader.runtime.title} session`)}`,
        safe: false,
        loses: "In this project you can no longer invoke it, and its hooks and language servers stop.",
        reader,
        edits: [edit],
        items: [name],
        shareIn: (session) => Number(loaders.includes(session)),
      };
    }
  }
};

function nameIn(keyOfUse: string): string {
  return keyOfUse.replace(/^\S+ |\.md$/g, "");
}
