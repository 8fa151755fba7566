import { lastNameOf, pathOf, type CallValue, type Value } from "../source/values";
import type { AgentForm, Framework } from "./form";

const ANY_AGENT = /Agent$/;
const ANY_REQUEST = /^(create|stream|parse|tool_?runner|a?completion)$/i;

const unknownAgent: AgentForm = {
  makers: {},
  prompt: ["instruction", "instructions", "system", "system_prompt", "systemPrompt", "system_message"],
  adds: "what its framework adds",
};

/** Anthropic's and OpenAI's clients, and those that are written like them. The source seldom shows which it is. */
const request: AgentForm = { makers: {}, prompt: ["system", "instructions", "messages"] };

export function mayMakeAgent(frameworks: Framework[]): (name: string) => boolean {
  const makers = new Set(frameworks.flatMap(({ agents }) => Object.keys(agents?.makers ?? {})));
  return (name) => makers.has(name) || ANY_AGENT.test(name) || ANY_REQUEST.test(name);
}

/** The form of the framework that the call belongs to, or else of a convention that it follows. */
export function formOf(call: CallValue, frameworks: Framework[]): AgentForm | undefined {
  const [name, path] = [lastNameOf(call) ?? "", pathOf(call)];
  const known = frameworks.find(
    ({ modules, agents }) => agents && Object.hasOwn(agents.makers, name) && modules.test(path ?? ""),
  );
  if (known) return known.agents;
  const has = (key: string): boolean => optionsOf(call).has(key);
  if (ANY_AGENT.test(name)) return unknownAgent.prompt.some(has) ? unknownAgent : undefined;
  return ANY_REQUEST.test(name) && has("model") ? request : undefined;
}

/** Keyword arguments, the entries of objects that are passed, and positional arguments by the names given. */
export function optionsOf({ args, keywords }: CallValue, names: string[] = []): Map<string, Value> {
  const positional = args.flatMap((value, index): [string, Value][] =>
    value.kind === "record" ? [...value.entries] : names[index] ? [[names[index], value]] : [],
  );
  return new Map([...positional, ...keywords.entries]);
}
