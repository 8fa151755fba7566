import { countUp } from "../../../../shared/src/collections";
import { listed, quantity } from "../../../../shared/src/format";
import type { CodeAgent } from "../../code/agent";
import { query } from "../../project/workspace";
import { agentFolderOf } from "../agents/agents";
import { toolsGivenTo, type GivenTools } from "../agents/agentTools";
import { agentsMadeIn } from "../agents/codeAgents";
import { countedIn, type ToolItem } from "../agents/tools";
import { emptyAccount, type DeclaredAccount } from "./account";

/** The accounts of the agents and MCP servers that a source file makes. Each has the tools that are its own. */
export const codeAccountsIn = query((workspace, path): (DeclaredAccount & { owned: ToolItem[] })[] => {
  const made = agentsMadeIn(workspace, path);
  if (made.length === 0 || agentFolderOf(workspace, path, "code")) return NONE;
  const uses = new Map<string, number>();
  return made.flatMap(({ code, model, tokenizer, prompt }) => {
    const { name, isServer, source, span, unresolved } = code;
    const given = toolsGivenTo(workspace, code);
    const uncounted = [...unresolved, ...unfoundTools(code, given)];
    if (!isServer && !code.isPrompted && given.tools.length + given.unfound.length === 0) return [];
    // A reader has one tool of each name. Where a tool is both described and registered, the surer reading stands.
    const byName = new Map(
      given.tools.toSorted((a, b) => Number(b.partial) - Number(a.partial)).map((tool) => [tool.name, tool]),
    );
    const tools = Array.from(byName.values(), (tool) => countedIn(workspace, tool, tokenizer));
    const standing = prompt ? [prompt, ...tools] : tools;
    if (code.added) uncounted.push(code.added);
    const [empty, use] = [emptyAccount(workspace, isServer ? "server" : "agent", path, name), countUp(uses, name)];
    const id = `${empty.id}#${name}${use > 1 ? `~${use}` : ""}`;
    const notes = notesOn(code, given, uncounted);
    const account = { ...empty, id, model, tokenizer, standing, partial: uncounted.length > 0, notes };
    return { account, source, nameSpan: source.firstLineOf(span), body: prompt, owned: given.tools };
  });
});

const NONE: never[] = [];

function unfoundTools({ isServer }: CodeAgent, { tools, unfound }: GivenTools): string[] {
  return [
    unfound.length > 0 && `the ${unfound.length > 1 ? "tools" : "tool"} ${listed(unfound)}`,
    isServer && tools.length === 0 && "its tools, of which the source shows none",
  ].filter((phrase) => phrase !== false);
}

function notesOn({ isServer }: CodeAgent, { assumed }: GivenTools, uncounted: string[]): string[] {
  const left = uncounted.length > 0 ? `Not counted: ${uncounted.join("; ")}.` : undefined;
  if (!isServer) return left ? [`${left} To count it all: context-budget capture -- COMMAND`] : [];
  return [
    left,
    assumed > 0 && `For ${quantity(assumed, "tool")} the source does not show the server, and this one is the nearest.`,
    "It may add or hide tools as it runs. To list what it serves: context-budget capture --mcp NAME",
  ].filter((note) => typeof note === "string");
}
