import { settingAt, withSetting, type Settings } from "../../../../shared/src/settingsTree";
import type { Conversation } from "../../recordings/conversation";
import { entryFor } from "../agentRules";
import type { Policy } from "../policy";

/** Where in a policy the tuned settings must stand to reach each recorded agent, with nothing else disturbed. */
export class Places {
  /** The agents that the policy exempts or disables. They are left as they are, and need not fit. */
  readonly exempt = new Set<string>();
  /** Subagents that no policy governs yet. */
  readonly ungoverned = new Set<string>();
  private readonly paths = new Map<string | undefined, string[]>();

  constructor(
    private readonly base: Policy,
    conversations: readonly Conversation[],
  ) {
    for (const { calls } of conversations) {
      for (const agent of new Set(calls.map((call) => call.agent))) {
        const entry = entryFor(base, agent);
        const own = entry === undefined ? base : base.agents![entry];
        if (!own || own.enabled === false) this.exempt.add(agent);
        else if (entry !== undefined) this.addEntry(entry);
        else if (agent === calls[0]!.agent) this.paths.set(undefined, []);
        else this.ungoverned.add(agent);
      }
    }
  }

  get isEmpty(): boolean {
    return this.paths.size + this.ungoverned.size === 0;
  }

  /** By its name: "*" would replace the top level too. */
  addEntry(agent: string): void {
    this.paths.set(agent, ["agents", agent]);
  }

  /** The base policy, with what `change` makes of the settings at each place. */
  policyWith(change: (own: Settings) => Settings): Policy {
    return [...this.paths.values()].reduce<Settings>((policy, path) => {
      const own = change((settingAt(policy, path) ?? {}) as Settings);
      return path.length === 0 ? own : withSetting(policy, path, own);
    }, this.base);
  }
}
