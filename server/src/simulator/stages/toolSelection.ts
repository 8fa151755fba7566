import * as z from "zod";
import { listed } from "../../../../shared/src/format";
import type { Conversation, Preamble } from "../../recordings/conversation";
import { asText, valueAt } from "../../recordings/json/values";
import { remembered } from "../../remembered";
import { setting } from "../settings";
import type { Stage } from "./stage";

const settings = {
  allowed_tools: setting(z.array(z.string().min(1)), "Send only these tools' descriptors, in their original order.", {
    placeholder: "all; or a, b, c",
  }),
};

export const toolSelection: Stage<typeof settings, "agent"> = {
  name: "tool_selection",
  group: "Reduce",
  owner: "agent",
  settings,
  open({ allowed_tools: allowed }, { measured, agent, strategies }) {
    if (!allowed && !strategies.has("tool_selector")) return undefined;
    const allow = remembered((preamble: Preamble) => (allowed ? selectTools(preamble, allowed) : preamble));
    const removedButUsed = new Set<string>();
    return {
      async reduce(request, { call }) {
        const offered = allow(request.preamble);
        const preamble = strategies.has("tool_selector")
          ? await strategies.ask("tool_selector", { ...request, preamble: offered }, call, (names) =>
              selectTools(offered, checkSelection(names, offered)),
            )
          : offered;
        if (preamble === request.preamble) return request;
        for (const { name } of call.toolCalls) {
          if (hasTool(request.preamble, name) && !hasTool(preamble, name)) removedButUsed.add(name);
        }
        return { ...request, preamble };
      },
      *warnings() {
        const preamble = measured.preambleOf(measured.conversation.calls.find((call) => call.agent === agent)!);
        const unknown = allowed?.filter((name) => !hasTool(preamble, name)) ?? [];
        if (allowed && preamble.tools.length === 0)
          yield "allowed_tools had no descriptors to remove. --agent supplies them.";
        else if (unknown.length > 0)
          yield `allowed_tools names tools that the agent does not have: ${listed(unknown)}.`;
        if (removedButUsed.size > 0) yield `The agent called tools that the policy removes: ${listed(removedButUsed)}.`;
      },
    };
  },
};

/** The names of the tools that a conversation calls or describes. */
export const toolsIn = remembered(({ calls, preamble }: Conversation) => {
  const called = calls.flatMap(({ toolCalls }) => toolCalls.map(({ name }) => name));
  return [...new Set([...called, ...preamble.tools.flatMap((tool) => nameOfTool(tool) ?? [])])];
});

function hasTool({ tools }: Preamble, name: string): boolean {
  return tools.some((tool) => nameOfTool(tool) === name);
}

/** A provider's hosted tools have no name. */
function nameOfTool(tool: unknown): string | undefined {
  return asText(valueAt(tool, "name") ?? valueAt(tool, "function", "name"));
}

/** Keeps the tools in `names`, in their original order, and those that have no name to select them by. */
function selectTools(preamble: Preamble, names: readonly string[]): Preamble {
  const tools = preamble.tools.filter((tool) => {
    const name = nameOfTool(tool);
    return name === undefined || names.includes(name);
  });
  return tools.length === preamble.tools.length ? preamble : { ...preamble, tools };
}

/** What a `tool_selector` returned. Throws if it is not a list of the request's own tools, each at most once. */
function checkSelection(names: unknown, { tools }: Preamble): string[] {
  if (!Array.isArray(names) || !names.every((name) => typeof name === "string")) {
    throw new Error("it must return an array of tool names");
  }
  const known = new Set(tools.map(nameOfTool));
  for (const name of names) {
    if (!known.delete(name))
      throw new Error(`it may only remove tools, and ${JSON.stringify(name)} is repeated or not in the request`);
  }
  return names;
}
