import { settingAt } from "../../../../shared/src/settingsTree";
import { cutBy } from "../kit/cut";
import { stringsIn } from "../kit/instructions";
import { escapeXml } from "../kit/lines";
import { COMBINATORS, resourceTools } from "../kit/mcp";
import { checkoutsOf, valuesInHome } from "../kit/places";
import { listSetting } from "../kit/settings";
import type { Cut, McpRules, OfferingServer, SentServer, SentTool, Site } from "../runtime";
import { descriptionChars, offers, prefixOf, searchesTools, serverTitle } from "./settings";

const RESOURCE_TOOLS = {
  always: { o200k_base: 469, "claude-3": 539, "claude-4.7": 724 },
  deferred: { o200k_base: 19, "claude-3": 26, "claude-4.7": 38 },
};

export const mcp: McpRules = {
  files: [".mcp.json"],
  userFiles: [".claude.json"],
  key: "mcpServers",
  personal(site) {
    const file = site.inHome(".claude.json");
    return file ? { file, entries: projectEntryOf(site, "mcpServers") } : undefined;
  },
  failure: ({ entry }, { plugin }) =>
    !plugin && /\$\{?CLAUDE_PLUGIN_ROOT(?!:-)/.test(JSON.stringify([entry.command, entry.args]))
      ? "CLAUDE_PLUGIN_ROOT is set only for an installed plugin"
      : undefined,
  isOff: ({ name }, site) =>
    (!site.plugin && listSetting(site, "disabledMcpjsonServers").includes(name)) ||
    stringsIn(projectEntryOf(site, "disabledMcpServers")).includes(serverTitle(name, site)),
  send: sendServer,
  framing: (servers, site) => [
    servers.some(({ instructions }) => instructions) && {
      name: "Heading of the MCP instructions",
      fixed: { o200k_base: 22, "claude-3": 25, "claude-4.7": 37 },
    },
    resourceTools(servers, RESOURCE_TOOLS[searchesTools(site) ? "deferred" : "always"]),
  ],
};

/** What it keeps in the home folder about this project. */
function projectEntryOf(site: Site, key: string): unknown {
  return settingAt(valuesInHome(site, ".claude.json"), ["projects", checkoutsOf(site).main, key]);
}

function sendServer(server: OfferingServer, site: Site): SentServer {
  const [title, prefix] = [serverTitle(server.name, site), prefixOf(server.name, site)];
  const cuts: string[] = [];
  const marked = (text = "", cut?: Cut): string => (cut && cut.kept !== text ? `${cut.kept}… [truncated]` : text);
  const tools = server.tools.flatMap((tool): SentTool[] => {
    const name = `${prefix}__${tool.name.replace(/[^\w-]/g, "_")}`;
    if (!offers(site, name, prefix)) return [];
    const combinator = COMBINATORS.find((keyword) => keyword in tool.parameters);
    if (combinator) {
      cuts.push(`all of ${tool.name}, whose schema has ${combinator} at its root`);
      return [];
    }
    const isLoaded = !searchesTools(site) || server.entry.alwaysLoad || tool.meta?.["anthropic/alwaysLoad"];
    const most = isLoaded ? descriptionChars(site.settings) : Infinity;
    const cut = cutBy(site, "mcp_description_chars", tool.description ?? "", { most });
    const json = { name, description: marked(tool.description, cut), input_schema: tool.parameters };
    return [{ tool, name, load: isLoaded ? "always" : "deferred", json, cut }];
  });
  const cut = cutBy(site, "mcp_instructions_chars", server.instructions ?? "");
  const instructions = marked(server.instructions, cut);
  return {
    instructions: instructions && `## ${title}\n${escapeXml(instructions, /</g)}\n\n`,
    tools,
    mention: { text: tools.map(({ name, load }) => (load === "deferred" ? `${name}\n` : "")).join("") },
    cut,
    cuts,
  };
}
