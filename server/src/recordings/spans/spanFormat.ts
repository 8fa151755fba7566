import { getOrMake } from "../../../../shared/src/collections";
import { quantity } from "../../../../shared/src/format";
import { InputError } from "../../errors";
import type { ConversationBuilder } from "../builder";
import { roleNamed } from "../content";
import { NO_PREAMBLE, type Preamble, type Usage } from "../conversation";
import type { LogFormat, LogReader } from "../format";
import { asText, type JsonObject } from "../json/values";
import type { Dialect } from "../message";
import { isAboutTools, onlyResembles, quoted } from "../resemblance";
import type { Warn } from "../usage";
import { spansIn, type Span } from "./span";
import { Stitcher, type TracedCall } from "./stitcher";

/** How a tracing library names the attributes of a model call. */
export interface Convention {
  name: string;
  dialect: Dialect;
  isCall(attributes: JsonObject): boolean;
  read(attributes: JsonObject, warn: Warn): SpanContent;
  /** The attribute that holds a request's messages, which many libraries leave out unless they are told otherwise. */
  messagesAttribute: string;
}

export interface SpanContent {
  input: JsonObject[];
  output: JsonObject[];
  system?: unknown;
  tools: unknown[];
  model?: unknown;
  usage?: Usage;
}

/** A format in which each model call is a span that holds its whole request. */
export function spanFormat(convention: Convention): LogFormat {
  return {
    name: convention.name,
    detect: (record) => spansIn(record).some(({ attributes }) => convention.isCall(attributes)),
    open: () => new SpanReader(convention),
  };
}

/** What a call needs to know of the spans above it. */
interface Scope {
  parent?: string;
  agent?: string;
  session?: string;
  isTool: boolean;
  isCall: boolean;
}

const DEEPEST_SPAN = 1000;

class SpanReader implements LogReader {
  private readonly scopes = new Map<string | undefined, Scope>();
  private readonly calls: (Omit<TracedCall, "agent" | "session" | "task"> & { scope: Scope })[] = [];
  private readonly warnings = new Set<string>();
  /** Each span repeats the history, so all that is kept of a message or a prompt is its first copy. */
  private readonly firstCopies = new Map<string, unknown>();
  private withoutMessages = 0;

  constructor(private readonly convention: Convention) {}

  add(record: JsonObject): void {
    for (const span of spansIn(record)) {
      // An exporter that retries sends a span twice.
      if (this.scopes.has(span.id)) continue;
      const scope = scopeOf(span);
      if (span.id) this.scopes.set(span.id, scope);
      if (this.convention.isCall(span.attributes)) this.addCall(span, scope);
    }
  }

  finish(): ConversationBuilder[] {
    const { name, dialect, messagesAttribute } = this.convention;
    if (this.calls.length === 0) {
      throw new InputError(`its spans have no ${messagesAttribute}; have the instrumentation record message content`);
    }
    if (this.withoutMessages > 0) {
      this.warnings.add(
        `Skipped ${quantity(this.withoutMessages, "model call")} whose span has no readable ${messagesAttribute}.`,
      );
    }
    const stitcher = new Stitcher(name, dialect);
    for (const { scope, ...call } of this.calls.sort((a, b) => (a.time ?? 0) - (b.time ?? 0))) {
      // A framework and its model's client may both trace one call.
      if (this.scopes.get(scope.parent)?.isCall) continue;
      const lineage = this.lineageOf(scope);
      const tool = lineage.findIndex(({ isTool }) => isTool);
      const own = tool < 0 ? lineage : lineage.slice(0, tool);
      const agent = own.find((each) => each.agent)?.agent ?? (tool < 0 ? undefined : "subagent");
      stitcher.add({
        ...call,
        agent,
        session: lineage.findLast((each) => each.session)?.session,
        task: tool < 0 ? undefined : own.at(-1)?.parent,
      });
    }
    for (const warning of this.warnings) stitcher.builders[0]?.warn(warning);
    return stitcher.builders;
  }

  private addCall({ id, trace, start, failed, attributes }: Span, scope: Scope): void {
    const warn: Warn = (warning) => void this.warnings.add(warning);
    const { input, output, system = null, tools, model, usage } = this.convention.read(attributes, warn);
    if (input.length === 0) return void this.withoutMessages++;
    for (const { role } of [...input, ...output]) if (!roleNamed(role)) this.noteUnknownRole(asText(role));
    scope.isCall = true;
    this.calls.push({
      scope,
      id: id && trace && `${trace} ${id}`,
      trace,
      time: start,
      failed,
      model: asText(model),
      usage,
      preamble: this.firstCopy<Preamble>({ ...NO_PREAMBLE, system, tools }),
      input: input.map((message) => this.firstCopy(message)),
      output,
    });
  }

  /** A span shows that the message was sent, so it cannot be skipped as a stray record is. */
  private noteUnknownRole(role: string | undefined): void {
    const has = role ? `the role ${quoted(role)}` : "no role";
    if (isAboutTools(role)) throw onlyResembles(`${this.convention.name} spans`, `a message has ${has}`);
    this.warnings.add(`A message with ${has} is read as the user's.`);
  }

  private firstCopy<Value>(value: Value): Value {
    return getOrMake(this.firstCopies, JSON.stringify(value), () => value) as Value;
  }

  /** `scope`, then each one above it. */
  private lineageOf(scope: Scope): Scope[] {
    const lineage: Scope[] = [];
    for (let at: Scope | undefined = scope; at && lineage.length < DEEPEST_SPAN; at = this.scopes.get(at.parent))
      lineage.push(at);
    return lineage;
  }
}

/** One trace may mix conventions above its calls, so the names of all are looked for. */
function scopeOf({ parent, attributes }: Span): Scope {
  const kinds = [
    attributes["gen_ai.operation.name"],
    attributes["openinference.span.kind"],
    attributes["ai.operationId"],
  ];
  return {
    parent,
    agent: asText(attributes["gen_ai.agent.name"] ?? attributes["agent.name"]),
    session: asText(attributes["gen_ai.conversation.id"] ?? attributes["session.id"]),
    isTool: kinds.some((kind) => kind === "execute_tool" || kind === "TOOL" || kind === "ai.toolCall"),
    isCall: false,
  };
}
