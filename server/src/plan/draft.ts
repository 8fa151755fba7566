import { groupBy } from "../../../shared/src/collections";
import type { Saves, Step } from "../../../shared/src/plan";
import { unlessUnreadable } from "../errors";
import { everyCallTokens, savingsByAccount, type AccountSaving } from "../fixes/savings";
import { versionsOf, type FileVersions } from "../fixes/unifiedDiff";
import type { Reader } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import { charsPerTokenOf } from "../recordings/digest/prompt";
import { assumptionsFor, type Assumptions, type Cases } from "../simulator/runtime/assumptions";
import { replaySizes, type Conditions, type Outcome } from "../simulator/runtime/replaySizes";
import type { SizedThread } from "../simulator/runtime/sizes";
import { tokenizerOfModel } from "../text/tokenizers";
import { presentSettings } from "./presentSettings";
import { LEAST_SAVING, type Proposal } from "./proposal";
import type { Session } from "./sessions";
import { editedFiles } from "./settingEdits";

/** Proposes one kind of change. Each proposal is taken into the draft before the lever goes on. */
export type Lever = (draft: Draft) => Iterable<Proposal>;

/** What a proposal does on top of the steps so far. */
export interface Effect {
  files: FileVersions[];
  byAccount: AccountSaving[];
  saves: Saves | null;
  /** In the expected case. */
  before: Outcome;
  after: Outcome;
}

interface State {
  files: Map<string, FileVersions>;
  standing: number[];
  conditions: Map<Session, Conditions>;
  outcomes: Cases<Outcome>;
}

/** A plan in the making: the files and the sessions as the steps so far leave them. */
export class Draft {
  readonly steps: (Step & { proposal: Proposal; byAccount: AccountSaving[] })[] = [];
  readonly notes = new Set<string>();
  /** By runtime. */
  private readonly assumed = new Map<string, Cases<Assumptions>>();
  private state: State;

  /** With `isShared`, settings go to the team's files. */
  constructor(
    readonly workspace: Workspace,
    readonly readers: readonly Reader[],
    readonly sessions: readonly Session[],
    readonly isShared: boolean,
  ) {
    for (const [id, own] of groupBy(sessions, ({ runtime }) => runtime)) {
      const threads = own.flatMap((session) => session.threads);
      this.assumed.set(id, assumptionsFor(id, threads));
    }
    const settings = new Map(readers.map((reader) => [reader.runtime.id, presentSettings(reader)]));
    const conditions = new Map(sessions.map((session) => [session, { fewer: 0, ...settings.get(session.runtime) }]));
    this.state = { files: new Map(), standing: this.standing(), conditions, outcomes: this.replay(conditions) };
  }

  sessionsOf({ runtime }: Reader): Session[] {
    return this.sessions.filter((session) => session.runtime === runtime.id);
  }

  /** Asks about the files as the steps so far leave them, and then `more`. */
  ask<Answer>(question: () => Answer, more: readonly FileVersions[] = []): Answer {
    return this.workspace.supposing([...this.state.files.values(), ...more], question);
  }

  /** What it makes of each file. Nothing, with a note, where one cannot be changed. */
  filesAfter({ change, edits = [] }: Pick<Proposal, "change" | "edits">): FileVersions[] | undefined {
    const { workspace } = this;
    const versions = (): FileVersions[] =>
      change
        ? versionsOf(workspace, change)
        : editedFiles(workspace, edits).map(({ path, raw }) => ({ path, after: raw }));
    return unlessUnreadable(
      () => this.ask(versions),
      (cause) => this.notes.add(cause),
    );
  }

  /** Nothing where a file cannot be changed. */
  effectOf(proposal: Proposal): Effect | undefined {
    return this.after(proposal)?.effect;
  }

  /** Makes it a step if it saves anything. */
  take(proposal: Proposal): void {
    const { effect, state } = this.after(proposal) ?? {};
    if (!effect || !state) return;
    const { id, kind, title, safe, loses, items = [], curve, replay } = proposal;
    const { files, byAccount, saves } = effect;
    const tokens = byAccount[0]?.tokens ?? 0;
    if (!replay && tokens < (kind === "hide" ? 1 : LEAST_SAVING)) return;
    this.state = state;
    this.steps.push({
      id,
      kind,
      title,
      safe,
      loses,
      items,
      files: files.map(({ path }) => path),
      tokens,
      saves,
      curve,
      proposal,
      byAccount,
    });
  }

  /** What a habit would save on top of the steps. */
  savedBy(habit: Partial<Conditions>, threadsOf?: (session: Session) => SizedThread[]): Saves | null {
    const conditions = new Map([...this.state.conditions].map(([session, each]) => [session, { ...each, ...habit }]));
    return savesBetween(this.state.outcomes, this.replay(conditions, threadsOf));
  }

  private after(proposal: Proposal): { effect: Effect; state: State } | undefined {
    const { readers, state } = this;
    const { reader, replay, recordedTokens } = proposal;
    const files = this.filesAfter(proposal);
    if (!files) return undefined;
    const standing = replay ? state.standing : this.ask(() => this.standing(), files);
    const measured = savingsByAccount(readers, state.standing, standing);
    const byAccount =
      measured.length === 0 && recordedTokens ? savingsByAccount([reader!], [recordedTokens], [0]) : measured;

    const conditions = new Map(state.conditions);
    for (const each of readers) {
      const tokens = byAccount.find(({ id }) => id === each.id)?.tokens ?? 0;
      for (const session of this.sessionsOf(each)) {
        const now = conditions.get(session)!;
        // An earlier model counted the same text in tokens of its own.
        const scale =
          recordedTokens && measured.length === 0
            ? 1
            : charsPerTokenOf(each.tokenizer) / charsPerTokenOf(tokenizerOfModel(session.model));
        const spared = tokens * scale * (proposal.shareIn?.(session) ?? 1);
        const sizes = { fewer: now.fewer + spared, linked: (now.linked ?? 0) + (proposal.isLinked ? spared : 0) };
        const caps = [
          ...(now.caps ?? []).filter(({ tools }) => tools !== replay?.caps?.[0]?.tools),
          ...(replay?.caps ?? []),
        ];
        conditions.set(session, each === reader ? { ...now, ...replay, caps, ...sizes } : { ...now, ...sizes });
      }
    }
    const outcomes = this.replay(conditions);
    const isTouched = (each: Reader): boolean => each === reader || byAccount.some(({ id }) => id === each.id);
    const isReplayed = readers.some((each) => isTouched(each) && this.sessionsOf(each).length > 0);
    const saves = isReplayed ? savesBetween(state.outcomes, outcomes) : null;
    return {
      effect: { files, byAccount, saves, before: state.outcomes.expected, after: outcomes.expected },
      state: {
        files: new Map([...state.files, ...files.map((each) => [each.path, each] as const)]),
        standing,
        conditions,
        outcomes,
      },
    };
  }

  private standing(): number[] {
    return this.readers.map((reader) => everyCallTokens(this.workspace, reader));
  }

  private replay(all: Map<Session, Conditions>, threadsOf = ({ threads }: Session) => threads): Cases<Outcome> {
    const inCase = (which: keyof Cases<unknown>): Outcome => {
      const total = { dollars: 0, compactions: 0, cutResults: 0 };
      for (const [session, conditions] of all) {
        const assumed = this.assumed.get(session.runtime)![which];
        for (const thread of threadsOf(session)) {
          // What a subagent is sent of the project is not known, so it is left as it was.
          const { dollars, compactions, cutResults } = replaySizes(
            thread,
            thread.isMain ? conditions : { ...conditions, fewer: 0, linked: 0 },
            assumed,
          );
          total.dollars += dollars;
          total.compactions += compactions;
          total.cutResults += cutResults;
        }
      }
      return total;
    };
    return { expected: inCase("expected"), low: inCase("low"), high: inCase("high") };
  }
}

/** Nothing where no call has a price. */
function savesBetween(before: Cases<Outcome>, after: Cases<Outcome>): Saves | null {
  if (before.expected.dollars === 0) return null;
  const saved = (["expected", "low", "high"] as const).map((each) => before[each].dollars - after[each].dollars);
  return { dollars: saved[0]!, low: Math.min(...saved), high: Math.max(...saved) };
}
