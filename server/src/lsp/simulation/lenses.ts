import type { CodeLens } from "vscode-languageserver";
import { SIMULATE_COMMAND, type LensArgument } from "../../../../shared/src/simulatorMessages";
import { canParse, MAX_CODE_CHARS } from "../../inventory/tools";
import { isPythonPath } from "../../code/readTools";
import { findTokenPolicies } from "../../code/tokenPolicies";
import type { SourceText } from "../../text/sourceText";
import { nameOf } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";
import { rangeOf } from "../locations";
import { isPolicyPath } from "../settingsFiles";

/** Lenses that open the simulator panel. */
export function simulationLenses(workspace: Workspace, source: SourceText): CodeLens[] {
  const { path, text } = source;
  const lens = (start: number, argument: LensArgument): CodeLens => ({
    range: rangeOf(source, { start, end: start }),
    command: { title: "Simulate this policy", command: SIMULATE_COMMAND, arguments: [argument] },
  });
  if (isPolicyPath(path)) return [lens(0, { policyFile: path })];

  const mayHoldPolicy = isPythonPath(path) && text.length <= MAX_CODE_CHARS && text.includes("TokenPolicy");
  if (!mayHoldPolicy || !canParse(workspace, path)) return [];
  return findTokenPolicies(source).map(({ span, settings }) =>
    lens(span.start, {
      // Harnest enforces on its own estimate.
      policy: { ...settings, counter: "estimate" },
      origin: `TokenPolicy in ${nameOf(path)}, line ${source.positionAt(span.start).line + 1}`,
    }),
  );
}
