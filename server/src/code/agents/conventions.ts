import type { Evaluator } from "../source/evaluator";
import { lastNameOf, pathOf, type CallValue, type Value } from "../source/values";
import { INVOKES, readChain } from "./chains";
import type { AgentForm, AgentOptions, Framework } from "./form";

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
  return (name) => makers.has(name) || [ANY_AGENT, ANY_REQUEST, INVOKES].some((pattern) => pattern.test(name));
}

/** By the form of the framework that the call belongs to, or else of a convention that it follows. */
export function readOptions(call: CallValue, frameworks: Framework[], evaluator: Evaluator): AgentOptions | undefined {
  const [name, path] = [lastNameOf(call) ?? "", pathOf(call)];
  const form = frameworks.find(
    ({ modules, agents }) => agents && Object.hasOwn(agents.makers, name) && modules.test(path ?? ""),
  )?.agents;
  const options = optionsOf(call, form?.makers[name]);
  if (form) return { form, options: new Map([...(form.defaultsOf?.(call, evaluator) ?? []), ...options]) };
  if (ANY_AGENT.test(name) && unknownAgent.prompt.some((key) => options.has(key)))
    return { form: unknownAgent, options };
  if (ANY_REQUEST.test(name) && options.has("model")) return { form: request, options };
  return INVOKES.test(name) ? readChain(call) : undefined;
}

/** Keyword arguments, the entries of objects that are passed, and positional arguments by the names given. */
function optionsOf({ args, keywords }: CallValue, names: string[] = []): Map<string, Value> {
  const positional = args.flatMap((value, index): [string, Value][] =>
    value.kind === "record" ? [...value.entries] : names[index] ? [[names[index], value]] : [],
  );
  return new Map([...positional, ...keywords.entries]);
}
