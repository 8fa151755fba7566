import type { VNode } from "preact";
import { listChanges } from "../../../shared/src/settingsTree";
import type { ShownReport } from "../../../shared/src/shownReport";
import { isUnsaved } from "../../src/simulator/panelState";
import { Action, chooser, edit, send, type PageData } from "../host";
import { baseName } from "../views/figures";
import { Choice, NumberInput } from "./fields";
import type { Recorded } from "./formLayout";
import { PolicyForm } from "./policyForm";

/** The policy: where it is from, what can be done with it, and its settings. */
export function PolicyPane({ report, ...data }: PageData & { report: ShownReport | undefined }): VNode {
  const { state } = data;
  const { policy, pinned, replaced } = state;
  const { file, origin, settings } = state.source;
  const unsaved = isUnsaved(state);
  const differences = pinned ? listChanges(policy, pinned.policy) : [];
  const recorded: Recorded = {
    agents: [...new Set(report?.conversations.flatMap(({ agents }) => agents.map(({ name }) => name)))],
    tools: report?.summary.composition.flatMap(({ tool }) => tool ?? []) ?? [],
    largestCall: report?.summary.totals.peak_before,
  };
  return (
    <aside id="policy" aria-label="Policy">
      <div class="heading">
        <h3>Policy</h3>
        {unsaved && (
          <span id="unsaved" class="muted small">
            not saved
          </span>
        )}
        {(replaced || listChanges(settings, policy).length > 0) && (
          <button id="revert" class="link small" onClick={() => edit({ type: replaced ? "undo" : "revert" })}>
            {replaced ? "Undo" : file || origin ? "Revert" : "Clear"}
          </button>
        )}
        <Action type="choosePolicy" class="link last">
          Open…
        </Action>
      </div>
      <p class="source muted">
        {file ? (
          <Action type="showPolicyFile" class="link">
            {baseName(file)}
          </Action>
        ) : (
          (origin ?? (unsaved ? "No file yet" : "None yet: change a setting below."))
        )}
      </p>
      <div class="actions">
        <Action type="save" class="primary">
          Save
        </Action>
        {file && <Action type="saveAs">Save as…</Action>}
        <button id="pin" onClick={() => (pinned ? edit({ type: "unpin" }) : send({ type: "pin" }))}>
          {pinned ? "Unpin" : "Pin to compare"}
        </button>
      </div>
      {pinned && (
        <div id="pinned" role="group" aria-label="Pinned policy">
          <div class="inline">
            <strong>Pinned</strong>
            {differences.length > 0 && (
              <button class="link" onClick={() => edit({ type: "restorePinned" })}>
                Go back to it
              </button>
            )}
          </div>
          {differences.map((line) => (
            <div>
              <code>{line}</code>
            </div>
          ))}
          {differences.length === 0 && <div class="muted">Now change a setting.</div>}
        </div>
      )}
      {data.targets.length > 0 && <TargetControls {...data} />}
      <PolicyForm fields={data.fields} policy={policy} agent={state.editedAgent} recorded={recorded} />
    </aside>
  );
}

/** The library that the policy is for: tune for it, and copy the policy as its code. */
function TargetControls({ state, targets }: PageData): VNode {
  const target = targets.find(({ name }) => name === state.target) ?? targets[0]!;
  const tune = (): void => {
    if (document.querySelector<HTMLInputElement>("#fit")!.reportValidity())
      send({ type: "tune", fit: state.fit!, target });
  };
  return (
    <div id="ship">
      <div class="inline">
        <label for="target">Library</label>
        <Choice
          id="target"
          value={target.name}
          options={targets.map(({ name, title }) => [name, title])}
          commit={chooser("target")}
        />
      </div>
      <div
        class="inline"
        title="Of the reductions that this library has, finds those that fit with the least cost and loss"
      >
        <label for="fit">Fit calls in</label>
        <NumberInput
          id="fit"
          min={1}
          required
          placeholder="tokens"
          number={state.fit}
          commit={chooser("fit")}
          onKeyDown={({ key }) => key === "Enter" && tune()}
        />
        <button id="tune" onClick={tune}>
          Tune
        </button>
      </div>
      <div class="actions">
        <button id="copyAs" onClick={() => send({ type: "copyAs", target })}>
          Copy as {target.title}
        </button>
      </div>
    </div>
  );
}
