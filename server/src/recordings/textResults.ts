// An agent without native tool calling writes its command as text, and gets the output back as a user message.
import { answerTo, resultParts } from "./content";
import { asObject, asText, type JsonObject } from "./json/values";
import { textOf, type Message } from "./message";

type Described = Pick<Message, "role" | "parts">;

/** How such a message opens. The group, if there is one, is the tool's name. */
const OPENINGS: { opening: RegExp; tool?: string }[] = [
  // OpenHands
  { opening: /^EXECUTION RESULT(?: of \[([^\]]+)\])?/ },
  // mini-swe-agent
  { opening: /^(?:<returncode>|<exception>|\{\s*"returncode":|The last command <command>)/, tool: "bash" },
  { opening: /^(?:Please always provide EXACTLY ONE action|(?:Format|Tool call) error:\s+<error>)/, tool: "bash" },
  // Cline
  { opening: /^\[(\w+)[^\n]*\] Result:/ },
  // Hermes and Qwen templates
  { opening: /^<(?:tool_response|tool_result|function_results|observation)[\s>]/ },
  // ReAct and smolagents
  { opening: /^(?:Call id: \S+\n)?Observation(?: \d+)?:/i },
];

/** After this command, mini-swe-agent's first version ends its file with the submitted text as it is. */
const SUBMITS = /echo (?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT/;

/** `described`, or a tool's result if that is what `item` is. `response` is the last one before it. */
export function withTextResult(described: Described, item: JsonObject, response: JsonObject | undefined): Described {
  const result = described.role === "user" && response && resultIn(textOf(described).trimStart(), item, response);
  return result
    ? { role: "tool", parts: resultParts(item.content, ["content"], answerTo(undefined, result.tool)) }
    : described;
}

function resultIn(text: string, item: JsonObject, response: JsonObject): { tool?: string } | undefined {
  for (const { opening, tool } of OPENINGS) {
    const match = opening.exec(text);
    if (match) return { tool: match[1] ?? tool };
  }
  // mini-swe-agent's templates can be changed, but it notes the facts beside the message.
  const extra = asObject(item.extra);
  if ("returncode" in extra || extra.interrupt_type === "FormatError") return { tool: "bash" };
  if (SUBMITS.test(asText(response.content) ?? "")) return { tool: "bash" };
  // SWE-agent notes the command beside the response.
  const { action } = response;
  return typeof action === "string" ? { tool: /^\s*(\w+)/.exec(action)?.[1] } : undefined;
}
