import type { UsedItem } from "../../../shared/src/usage";
import type { Conversation, Listed } from "../recordings/conversation";
import { asText, valueAt } from "../recordings/json/values";
import { serverOfTool } from "../recordings/listings";
import { tokenizerOfModel } from "../text/tokenizers";
import { canonicalPath, dirname, nameOf } from "../files/paths";
import { Amount } from "./amount";
import type { Invocation } from "./invocations";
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
  private readonly counts = new Map<string, number>();
  private readonly runtimes = new Set<string>();

  constructor(private readonly subjects: readonly ProjectSubject[]) {
    for (const subject of subjects) {
      for (const key of keysOf(subject).map((each) => `${subject.runtime} ${each}`)) {
        this.called.set(key, [...(this.called.get(key) ?? []), subject]);
      }
    }
  }

  /** A session's conversations come one after another. `modified` is when this one's file last changed. */
  add(conversation: Conversation, carriage: Carriage, session: { id: string; modified: number }): void {
    const model = conversation.calls.find(({ usage }) => usage)?.model ?? "";
    const listed = listedIn(conversation);
    this.runtimes.add(conversation.format);
    const loaded = new Set<Subject>(this.standingIn(conversation, listed, session.modified));
    const foreign = new Map([...listed].filter(([key]) => !this.called.has(`${conversation.format} ${key}`)));
    for (const subject of foreign.values()) loaded.add(subject);
    for (const { invocation, carried } of carriage.invocations) {
      const key = keyOfInvocation(invocation);
      const own = this.called.get(`${conversation.format} ${key}`)?.filter((subject) => isAt(subject, invocation));
      const other = foreign.get(key) ?? unlistedServer(invocation);
      for (const subject of own ?? (other ? [other] : [])) {
        const row = this.rowOf(subject, model, session.id);
        row.uses++;
        // What was used was there, whatever its file's date says.
        if (subject.isStanding && !conversation.isSubagent) loaded.add(subject);
        if (!subject.isStanding) row.amount.addTimes(carried, row.tokens);
      }
    }
    for (const subject of loaded) {
      const row = this.rowOf(subject, model, session.id);
      row.amount.addTimes(carriage.standing, row.tokens);
    }
  }

  items(): UsedItem[] {
    return Array.from(this.rows.values(), ({ subject, tokens, uses, sessions, amount }) => {
      const { id, kind, name, path, shared } = subject;
      const isUnsized = kind === "mcp-server" && tokens === 0;
      return {
        ...{ id, kind, name, path, shared },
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
    { format, isSubagent, listed: entries }: Conversation,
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
    const tokenizer = tokenizerOfModel(model);
    const key = `${tokenizer.name} ${subject.text}`;
    if (subject.text && !this.counts.has(key)) this.counts.set(key, tokenizer.count(subject.text));
    row.tokens = this.counts.get(key) ?? row.tokens;
    if (row.lastSession !== session) row.sessions++;
    row.lastSession = session;
    return row;
  }
}

/** By the key of an invocation: what the recording itself says was sent on every call. */
function listedIn({ listed, preamble }: Conversation): Map<string, Subject> {
  const tools = preamble.tools.flatMap((tool): Listed[] => {
    const name = serverOfTool(asText(valueAt(tool, "name")) ?? "");
    return name ? [{ kind: "server", name, text: JSON.stringify(tool) }] : [];
  });
  const subjects = new Map<string, Subject>();
  for (const entry of [...listed, ...tools]) {
    const key = keyOfInvocation(entry);
    const known = subjects.get(key);
    if (known) known.text += `\n${entry.text}`;
    else subjects.set(key, subjectOf(entry));
  }
  return subjects;
}

function subjectOf({ kind, name, text }: Listed): Subject {
  return {
    id: `${LISTED_AS[kind]}:#${serverKey(name)}`,
    kind: LISTED_AS[kind],
    name,
    path: null,
    shared: false,
    text,
    isStanding: true,
  };
}

/** Older recordings show a server only by its calls. */
function unlistedServer({ kind, name }: Invocation): Subject | undefined {
  return kind === "server" ? subjectOf({ kind, name, text: "" }) : undefined;
}

/** In a tool's name, a runtime replaces a server's punctuation. */
function serverKey(name: string): string {
  return name.replace(/\W/g, "_");
}

function keysOf({ kind, name, path }: ProjectSubject): string[] {
  const calledAs = CALLED_AS[kind];
  return [...new Set([keyOfInvocation({ kind: "file", name: path }), ...(calledAs ? [`${calledAs} ${name}`] : [])])];
}

/** To read a `SKILL.md` is to invoke the skill that its folder is named after. */
function keyOfInvocation({ kind, name }: Invocation): string {
  if (kind !== "file") return `${kind} ${kind === "server" ? serverKey(name) : name}`;
  const path = canonicalPath(name);
  return /^skill\.md$/i.test(nameOf(path)) ? `skill ${nameOf(dirname(path))}` : `file ${nameOf(path)}`;
}

/** Many files share a name, and a session may have run in another checkout. */
function isAt({ kind, place }: ProjectSubject, invocation: Invocation): boolean {
  return (
    invocation.kind !== "file" || kind.startsWith("skill") || `/${canonicalPath(invocation.name)}`.endsWith(`/${place}`)
  );
}
