import * as z from "zod";
import type { Context } from "../../recordings/context";
import { withValues, type JsonObject, type JsonPath } from "../../recordings/json/values";
import { toolOf, type Answer, type Message, type Part, type ToolCall } from "../../recordings/message";
import { answersIn, exchangesOf, type Exchanges } from "../exchanges";
import type { History } from "../history";
import type { MessageEdit } from "../ledger";
import { withHistory } from "../request";
import { block, flag, hinted, requestSize, withDefault } from "../settings";
import { descending, sizesWithin } from "./dials";
import { Lasting } from "./lasting";
import type { Stage } from "./stage";
import { toolsIn } from "./toolSelection";

export const CLEAR_DEFAULTS = {
  trigger_tokens: 100_000,
  keep: 3,
  inputs: false,
  exclude: [] as string[],
  sticky: true,
};
export const CLEARED = "[cleared]";

const settings = {
  clear_tool_results: block(`Replace all but the last few tool results with ${CLEARED}.`, {
    trigger_tokens: withDefault(
      requestSize(),
      "Clear when a request reaches this size.",
      CLEAR_DEFAULTS.trigger_tokens,
    ),
    keep: withDefault(z.int().min(0), "The newest results, which stay whole.", CLEAR_DEFAULTS.keep),
    inputs: flag("True: the arguments of a cleared result's call go too.", CLEAR_DEFAULTS.inputs),
    exclude: hinted(
      z.array(z.string().min(1)).optional().describe("Tools that are never cleared. They still count towards keep."),
      { placeholder: "none; or a, b, c" },
    ),
    sticky: flag(
      "True: what was cleared stays cleared, so it clears in batches. False: each call starts from the whole history.",
      CLEAR_DEFAULTS.sticky,
    ),
  }),
};

export const clearToolResults: Stage<typeof settings, "agent"> = {
  name: "clear_tool_results",
  group: "Clear old tool results",
  owner: "agent",
  settings,
  open({ clear_tool_results: written }, { measured }) {
    if (!written) return undefined;
    const { trigger_tokens: trigger, keep, inputs, exclude, sticky } = { ...CLEAR_DEFAULTS, ...written };
    const exchanges = exchangesOf(measured.conversation);
    const choice: Choice = {
      result: (answer) => !exclude.includes(toolOf(answer)),
      input: (call) => inputs && !exclude.includes(call.name) && exchanges.isAnswered(call),
    };
    const edit = measured.sharedEdit(["clear_tool_results", inputs, exclude], (message) => cleared(message, choice));
    const clearFirst = clearing(exchanges, choice, edit);
    const counts = new Lasting<number>();
    return {
      async reduce(whole, occasion) {
        const { context } = occasion.call;
        if (!context) return whole;
        const earlier = sticky ? (counts.at(context) ?? 0) : 0;
        const request = withHistory(whole, clearFirst(earlier, whole.history, context));
        const count = exchanges.resultsIn(context) - keep;
        if (count <= earlier || (await occasion.count(request)) < trigger) return request;
        if (sticky) counts.set(context, count);
        return withHistory(whole, clearFirst(count, whole.history, context));
      },
      *warnings() {
        const unknown = exclude.filter((name) => !toolsIn(measured.conversation).includes(name));
        if (unknown.length > 0) yield `No tool in the recording is named ${unknown.join(", ")}, as in exclude.`;
      },
    };
  },
  dials: (extent) => [
    { path: ["clear_tool_results", "inputs"], values: [false, true] },
    { path: ["clear_tool_results", "keep"], values: descending(100, 1, 0.8) },
    { path: ["clear_tool_results", "trigger_tokens"], values: sizesWithin(extent) },
  ],
};

/** Which results, and which calls' arguments, to clear. */
interface Choice {
  result(answer: Answer): boolean;
  input(call: ToolCall): boolean;
}

/** Gives `history` with the first `count` results of `context` cleared. */
function clearing(exchanges: Exchanges, choice: Choice, edit: MessageEdit) {
  return (count: number, history: History, context: Context): History => {
    if (count === 0) return history;
    const cut = exchanges.cutAt(context, exchanges.positionOfResult(context, count + 1) - 1);
    const older = history.edited(edit, cut);
    const left = count - (cut > 0 ? exchanges.resultsIn(context.prefix(cut)) : 0);
    if (left === 0) return older;

    // The count ends among the results of parallel calls.
    const end = exchanges.positionOfResult(context, count);
    const answers = new Set(context.prefix(end).messages(cut).flatMap(answersIn).slice(0, left));
    const calls = new Set([...answers].map(({ call }) => call));
    const some: Choice = {
      result: (answer) => answers.has(answer) && choice.result(answer),
      input: (call) => calls.has(call) && choice.input(call),
    };
    return older.editedOnce((message) => cleared(message, some), cut, end);
  };
}

function cleared(message: Message, choice: Choice): Message {
  const answers = answersIn(message).filter((answer) => choice.result(answer));
  const calls = message.parts.filter((part) => part.kind === "call").filter((call) => choice.input(call));
  return calls.reduce(withoutInput, answers.reduce(withoutResult, message));
}

function withoutResult(message: Message, answer: Answer): Message {
  const isOwn = (part: Part): boolean =>
    part.kind === "result" ? part.answer === answer : part.kind === "media" && liesIn(answer.path, part.path);
  const own = message.parts.filter(isOwn);
  const first = own.find((part) => part.kind === "result")!;
  // A lone text keeps its block, which some formats need.
  const path = (own.length === 1 && first.path) || answer.path || first.path;
  if (!path || (own.length === 1 && first.text === CLEARED)) return message;
  const placeholder: Part = { kind: "result", text: CLEARED, path, answer, origin: first.origin ?? first };
  return {
    ...message,
    raw: withValues(message.raw, [[path, CLEARED]]),
    parts: message.parts.flatMap((part) => (part === first ? placeholder : isOwn(part) ? [] : part)),
  };
}

function liesIn(outer: JsonPath | undefined, path: JsonPath): boolean {
  return outer?.every((step, index) => step === path[index]) ?? false;
}

function withoutInput(message: Message, call: ToolCall): Message {
  const bare: ToolCall = { ...call, args: {}, text: `${call.name} {}`, origin: call, tokens: undefined };
  if (bare.text === call.text) return message;
  const changes = placesOfInput(message.raw, call).map(
    ([path, input]) => [path, typeof input === "string" ? "{}" : {}] as const,
  );
  return {
    ...message,
    raw: withValues(message.raw, changes),
    parts: message.parts.map((part) => (part === call ? bare : part)),
  };
}

const INPUT_KEY = /^(?:args|arguments|input)$/;

/** Every format writes a call's arguments beside or below its id, and LangChain writes them up to three times. */
function placesOfInput(value: unknown, call: ToolCall, path: JsonPath = [], inCall = false): [JsonPath, unknown][] {
  if (typeof value !== "object" || value === null) return [];
  const entries = Object.entries(value as JsonObject);
  const isCall = inCall || entries.some(([, child]) => child === (call.id ?? call.args));
  return entries.flatMap(([key, child]) =>
    isCall && (child === call.args || INPUT_KEY.test(key))
      ? [[[...path, key], child] satisfies [JsonPath, unknown]]
      : placesOfInput(child, call, [...path, key], isCall),
  );
}
