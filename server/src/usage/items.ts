import { appendTo } from "../../../shared/src/collections";
import type { UsedItem } from "../../../shared/src/usage";
import { canonicalPath } from "../files/paths";
import { firstModel, type Digest } from "../recordings/digest/digest";
import { keyOfInvocation, serverKey, type Invocation } from "../recordings/digest/invocations";
import type { TextCounts } from "../recordings/digest/textCounts";
import { Amount } from "./amount";
import type { Recorded } from "./sessions";
import type { ProjectSubject, Subject } from "./subjects";

/** What one conversation paid for each token that it carried. */
export interface Carriage {
  /** For a token that was in every prompt of its first agent. */
  standing: Amount;
  /** For a token that came in with an invocation, until the history was replaced. */
  invocations: { invocation: Invocation; carried: Amount }[];
}

const CALLED_AS: Partial<Record<Subject["kind"], Invocation["kind"]>> = {
  "skill-listing": "skill",
  "skill-body": "skill",
  "command-listing": "skill",
  "command-body": "skill",
  "subagent-listing": "subagent",
  "mcp-server": "server",
  tool: "tool",
};
const LISTED_AS = { skill: "skill-listing", subagent: "subagent-listing", server: "mcp-server" } as const;

interface Row {
  subject: Subject;
  tokens: number;
  uses: number;
  sessions: number;
  lastSession?: string;
  amount: Amount;
}

/** Joins the sessions with the inventory. */
export class ItemLedger {
  private readonly rows = new Map<string, Row>();
  /** By runtime and the key of an invocation. */
  private readonly called = new Map<string, ProjectSubject[]>();
  private readonly runtimes = new Set<string>();

  constructor(
    private readonly subjects: readonly ProjectSubject[],
    private readonly counts: TextCounts,
  ) {
    for (const subject of subjects) {
      for (const key of keysOf(subject).map((each) => `${subject.runtime} ${each}`)) {
        appendTo(this.called, key, subject);
      }
    }
  }

  /** A session's conversations come one after another. */
  add({ digest, session, modified }: Recorded, carriage: Carriage): void {
    const { format, isSubagent } = digest;
    const model = firstModel(digest.calls);
    const listed = new Map(digest.listed.map((entry) => [keyOfInvocation(entry), subjectOf(entry)]));
    this.runtimes.add(format);
    const loaded = new Set<Subject>(this.standingIn(digest, listed, modified));
    const foreign = new Map([...listed].filter(([key]) => !this.called.has(`${format} ${key}`)));
    for (const subject of foreign.values()) loaded.add(subject);
    for (const { invocation, carried } of carriage.invocations) {
      const key = keyOfInvocation(invocation);
      const own = this.called.get(`${format} ${key}`)?.filter((subject) => isAt(subject, invocation));
      const other = foreign.get(key) ?? unlistedServer(invocation);
      for (const subject of own ?? (other ? [other] : [])) {
        const row = this.rowOf(subject, model, session);
        row.uses++;
        // What was used was there, whatever its file's date says.
        if (subject.isStanding && !isSubagent) loaded.add(subject);
        if (!subject.isStanding) row.amount.addTimes(carried, row.tokens);
      }
    }
    for (const subject of loaded) {
      const row = this.rowOf(subject, model, session);
      row.amount.addTimes(carriage.standing, row.tokens);
    }
  }

  items(): UsedItem[] {
    return Array.from(this.rows.values(), ({ subject, tokens, uses, sessions, amount }) => {
      const { id, kind, name, path, shared } = subject;
      const isUnsized = kind === "mcp-server" && tokens === 0;
      return {
        id,
        kind,
        name,
        path,
        shared,
        tokens: isUnsized ? null : tokens,
        uses,
        sessions,
        ...(isUnsized ? Amount.of(NaN) : amount).cost,
      };
    }).sort((a, b) => b.priced_dollars - a.priced_dollars || (b.tokens ?? 0) - (a.tokens ?? 0));
  }

  /** How many of the items that these runtimes would send today no session loaded. */
  countNotLoaded(): number {
    const due = this.subjects.filter(({ runtime, isStanding }) => isStanding && this.runtimes.has(runtime));
    return new Set(due.map(({ id }) => id).filter((id) => !this.rows.has(id))).size;
  }

  /** A recording that shows its listing is believed. Otherwise a file was loaded if it is older than the session's end. */
  private standingIn(
    { format, isSubagent, listed: entries }: Digest,
    listed: ReadonlyMap<string, Subject>,
    modified: number,
  ): ProjectSubject[] {
    const shown = new Set<unknown>(entries.map(({ kind }) => kind));
    return this.subjects.filter((subject) => {
      if (subject.runtime !== format || !subject.isStanding) return false;
      if (shown.has(CALLED_AS[subject.kind])) return keysOf(subject).some((key) => listed.has(key));
      return subject.created <= modified && (!isSubagent || subject.kind === "instructions");
    });
  }

  private rowOf(subject: Subject, model: string, session: string): Row {
    const row = this.rows.get(subject.id) ?? { subject, tokens: 0, uses: 0, sessions: 0, amount: new Amount() };
    this.rows.set(subject.id, row);
    row.tokens = (subject.tokens ?? this.counts.of(subject.text, model)) || row.tokens;
    if (row.lastSession !== session) row.sessions++;
    row.lastSession = session;
    return row;
  }
}

function subjectOf({ kind, name, tokens }: Digest["listed"][number]): Subject {
  return {
    id: `${LISTED_AS[kind]}:#${serverKey(name)}`,
    kind: LISTED_AS[kind],
    name,
    path: null,
    shared: false,
    text: "",
    tokens,
    isStanding: true,
  };
}

/** Older recordings show a server only by its calls. */
function unlistedServer({ kind, name }: Invocation): Subject | undefined {
  return kind === "server" ? subjectOf({ kind, name, tokens: 0 }) : undefined;
}

function keysOf({ kind, name, path }: ProjectSubject): string[] {
  const calledAs = CALLED_AS[kind];
  return [...new Set([keyOfInvocation({ kind: "file", name: path }), ...(calledAs ? [`${calledAs} ${name}`] : [])])];
}

/** Many files share a name, and a session may have run in another checkout. */
function isAt({ kind, place }: ProjectSubject, invocation: Invocation): boolean {
  return (
    invocation.kind !== "file" || kind.startsWith("skill") || `/${canonicalPath(invocation.name)}`.endsWith(`/${place}`)
  );
}
