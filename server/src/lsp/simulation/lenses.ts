import type { CodeLens } from "vscode-languageserver";
import { SIMULATE_COMMAND, type LensArgument } from "../../../../shared/src/simulatorMessages";
import { tokenPoliciesIn } from "../../api/replayInputs";
import { nameOf, type SourceText, type Workspace } from "../../api/files";
import { rangeOf } from "../locations";
import { isPolicyPath } from "../../api/settingsFiles";

/** Lenses that open the simulator panel. */
export function simulationLenses(workspace: Workspace, source: SourceText): CodeLens[] {
  const { path } = source;
  const lens = (start: number, argument: LensArgument): CodeLens => ({
    range: rangeOf(source, { start, end: start }),
    command: { title: "Simulate this policy", command: SIMULATE_COMMAND, arguments: [argument] },
  });
  if (isPolicyPath(path)) return [lens(0, { policyFile: path })];

  return tokenPoliciesIn(workspace, source).map(({ span, settings }) =>
    lens(span.start, {
      // Harnest enforces on its own estimate.
      policy: { ...settings, counter: "estimate" },
      origin: `TokenPolicy in ${nameOf(path)}, line ${source.lineNumberAt(span.start)}`,
    }),
  );
}
