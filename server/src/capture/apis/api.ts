import { isObject, objectsIn } from "../../../../shared/src/objects";
import type { CapturedRequest } from "../../documents/captureFile";

export type Json = Record<string, unknown>;

export const CALL_ID = "call_capture";

/** With `tool` it is a call, and the text is its arguments. */
export interface Reply {
  text: string;
  tool?: string;
}

/** One provider's protocol: what a request holds, and how to answer it. */
export interface ModelApi {
  title: string;
  /** Matches the end of a request's path. */
  route: RegExp;
  /** The conversation, the system prompt first, as messages with a role. */
  messagesOf(body: Json): Json[];
  outputSchemaOf(body: Json): unknown;
  answer(body: Json, reply: Reply): Json;
  /** The same answer, as server-sent events. */
  stream(body: Json, reply: Reply): (Json | string)[];
}

/** Content is a string, or a list of parts. */
function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return objectsIn(content)
    .flatMap(({ text }) => (typeof text === "string" ? text : []))
    .join("\n");
}

/** What goes with every call. A system message later in the conversation belongs to one turn, and is left out. */
export function standingPartOf(api: ModelApi, body: Json): CapturedRequest {
  const messages = api.messagesOf(body);
  const firstTurn = messages.findIndex(({ role }) => role !== "system" && role !== "developer");
  const opening = firstTurn < 0 ? messages : messages.slice(0, firstTurn);
  const declared = [body.tools, body.functions, ...opening.map(({ tools }) => tools)]
    .flatMap(objectsIn)
    .flatMap(flattened);
  const isOwn = ({ name, type = "function" }: Json): boolean =>
    typeof name === "string" && name !== "" && (type === "function" || type === "custom");
  // Only their kind is kept: a hosted MCP tool's entry holds an address and its credentials.
  const others = [
    ...declared.filter((tool) => !isOwn(tool)),
    ...objectsIn(body.mcp_servers).map(() => ({ type: "mcp" })),
  ];
  const schema = api.outputSchemaOf(body);
  return {
    ...(typeof body.model === "string" && { model: body.model }),
    system: opening
      .map(({ content }) => textOf(content))
      .filter(Boolean)
      .join("\n"),
    tools: declared.filter(isOwn).map(({ name, description, parameters, input_schema, format, defer_loading }) => ({
      name: name as string,
      ...(typeof description === "string" && { description }),
      parameters: [parameters, input_schema, format].find(isObject) ?? {},
      ...(defer_loading === true && { deferred: true }),
    })),
    ...(others.length > 0 && {
      provider_tools: [...new Set(others.map(({ type }) => (typeof type === "string" ? type : "unnamed")))],
    }),
    ...(isObject(schema) && { output_schema: schema }),
  };
}

/** Chat Completions nests a tool under its type, and Responses may gather several in a namespace. */
function flattened(tool: Json): Json[] {
  if (tool.type === "namespace") return objectsIn(tool.tools);
  const inner = tool[String(tool.type)];
  return [isObject(inner) ? { ...inner, type: tool.type } : tool];
}

export function userMessagesOf(api: ModelApi, body: Json): string[] {
  return api.messagesOf(body).flatMap(({ role, content }) => (role === "user" ? textOf(content) : []));
}
