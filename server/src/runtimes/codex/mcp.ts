import { textIn } from "../../documents/card";
import { chosenTools, textsIn, usualLaunch } from "../kit/mcp";
import type { McpRules, OfferingServer, SentServer, SentTool, Site } from "../runtime";
import { sentSchema } from "./schemas";
import { MODEL } from "./settings";

/** Of a server's instructions, beside its name. */
const SUMMARY_CHARS = 250;

export const mcp: McpRules = {
  files: [".codex/config.toml"],
  userFiles: [".codex/config.toml"],
  key: "mcp_servers",
  launch(entry) {
    const token = textIn(entry.bearer_token_env_var);
    const headers = {
      ...textsIn(entry.http_headers ?? entry.headers),
      ...textsIn(entry.env_http_headers, (name) => `\${${name}}`),
      ...(token && { Authorization: `Bearer \${${token}}` }),
    };
    return usualLaunch({ ...entry, headers });
  },
  isOff: ({ entry }) => entry.enabled === false,
  send: sendServer,
  framing: (_, site) => [generationOf(site) < 5.6 && { name: "Tools for MCP resources", fixed: { o200k_base: 369 } }],
};

/** 5.5 for gpt-5.5, and zero for another maker's model. */
function generationOf({ model = MODEL }: Site): number {
  return Number(/^gpt-(\d+(?:\.\d+)?)/.exec(model)?.[1] ?? 0);
}

/** A server is a namespace. Models that can search are sent only its name and a summary. */
function sendServer({ name, entry, instructions = "", tools: offered }: OfferingServer, site: Site): SentServer {
  const safe = (text: string): string => text.replace(/\W/g, "_");
  const namespace = `mcp__${safe(name)}`;
  const load = generationOf(site) >= 5.5 ? "deferred" : "always";
  const tools = chosenTools(offered, entry.enabled_tools, entry.disabled_tools).map((tool): SentTool => {
    const parameters = sentSchema(tool.parameters);
    const { description = "" } = tool;
    const json = { type: "function", name: safe(tool.name), description, strict: false, parameters };
    return { tool, name: `${namespace}__${json.name}`, load, json };
  });
  if (tools.length === 0) return { tools };
  if (load === "always") {
    return { tools, instructions: JSON.stringify({ type: "namespace", name: namespace, description: instructions }) };
  }
  const summary = instructions.trim().split("\n", 1)[0]!.slice(0, SUMMARY_CHARS);
  return { tools, mention: { text: `- ${namespace}${summary && `: ${summary}`}\n` } };
}
