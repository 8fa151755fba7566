import { savingByMove } from "../fixes/move/slimInstructions";
import type { Account } from "../inventory/accounts/account";
import { settingsFor } from "../project/settings";
import type { Workspace } from "../project/workspace";
import { LEAST_SAVING, placeOf, type Saving } from "./saving";

/** What `fix` would move out of the instructions. */
export function inReferenceMatter(workspace: Workspace, { standing }: Account): Saving[] {
  return standing
    .filter(({ kind, size }) => kind === "instructions" && size.tokens > LEAST_SAVING)
    .map((item) => {
      const { path } = item.source;
      const saved = savingByMove(workspace, path);
      // The fix counts in the file's own tokens, which may not be this reader's.
      const { tokenizer } = settingsFor(workspace, path);
      const scale =
        saved === 0 || tokenizer.name === item.size.tokenizer.name
          ? 1
          : item.size.tokens / tokenizer.count(item.size.text);
      return {
        ...placeOf(item),
        title: `Move reference matter out of ${item.name}`,
        how: "The lightbulb on that line does it. Each section keeps its heading, with a link",
        command: "context-budget fix --instructions",
        tokens: Math.round(saved * scale),
        isSure: true,
      };
    });
}
