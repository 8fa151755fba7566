// Which tools an agent or a server in code is given.
import { appendTo } from "../../../../shared/src/collections";
import type { CodeAgent, ToolUse } from "../../code/agent";
import { fileOf, type Origin } from "../../code/source/values";
import { UNKNOWN_FRAMEWORK } from "../../code/tool";
import { childPath, isWithin, selfAndAncestors } from "../../files/paths";
import { foldersOver, rootOf } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";
import { agentsMadeIn } from "./codeAgents";
import { codeUnder } from "./codeFiles";
import { toolsDeclaredIn, type ToolItem } from "./tools";

export interface GivenTools {
  /** Each under the name by which the agent knows it. Several may have one name. */
  tools: ToolItem[];
  /** The entries of its list that lead to no tool of the source. */
  unfound: string[];
  /** How many are its own only in that no other server is nearer. */
  assumed: number;
}

export function toolsGivenTo(workspace: Workspace, agent: CodeAgent): GivenTools {
  const listed = agent.tools.map((use) => ({ use, tools: toolsFor(workspace, agent, use) }));
  const later = agent.takesToolsLater ? registeredUnder(workspace, packageOf(workspace, agent.source.path)) : undefined;
  // A file that is open or named may be one that a search leaves out.
  const own = toolsDeclaredIn(workspace, agent.source.path).filter(({ tool }) => shares(tool.owner, agent.origins));
  const registeredOn = (origins: Origin[]): ToolItem[] => origins.flatMap((origin) => later?.byOwner.get(origin) ?? []);
  const registered = [...new Set([...own, ...registeredOn(agent.origins)])];
  const mounted = agent.mounted.flatMap(({ origins, prefix }) =>
    registeredOn(origins).map((tool) => ({ ...tool, name: prefix + tool.name })),
  );
  return {
    tools: [...listed.flatMap(({ tools }) => tools), ...registered, ...mounted],
    unfound: [...new Set(listed.flatMap(({ use, tools }) => (tools.length > 0 ? [] : use.label)))],
    assumed: registered.filter((tool) => later?.assumed.has(tool)).length,
  };
}

function toolsFor(workspace: Workspace, agent: CodeAgent, { origins, key }: ToolUse): ToolItem[] {
  for (const origin of origins) {
    for (const path of new Set([agent.source.path, fileOf(origin)])) {
      const made = toolsDeclaredIn(workspace, path).filter(({ tool }) => tool.origins.includes(origin));
      const found = made.find(({ name }) => name === key) ?? made[0];
      if (found) return [key ? { ...found, name: key } : found];
    }
  }
  return [];
}

/** A tool whose server the source does not show, as where that is a parameter, goes to the nearest ones. */
const registeredUnder = query((workspace, folder) => {
  const files = codeUnder(workspace, folder);
  const agents = files.flatMap((path) => agentsMadeIn(workspace, path).map(({ code }) => code));
  const servers = agents.filter(({ isServer }) => isServer);
  const listed = new Set(agents.flatMap(({ tools }) => tools.flatMap(({ origins }) => origins)));
  const [byOwner, assumed] = [new Map<Origin, ToolItem[]>(), new Set<ToolItem>()];
  for (const path of files) {
    for (const item of toolsDeclaredIn(workspace, path)) {
      const { owner, origins, overMcp, framework } = item.tool;
      const shown = agents.filter((agent) => shares(agent.origins, owner));
      const isLoose =
        shown.length === 0 &&
        (overMcp || framework === UNKNOWN_FRAMEWORK) &&
        !origins.some((origin) => listed.has(origin));
      if (isLoose && (servers.length > 1 || !overMcp)) assumed.add(item);
      const owners = isLoose ? nearest(workspace, servers, path) : shown;
      for (const agent of owners) appendTo(byOwner, agent.origins[0]!, item);
    }
  }
  return { byOwner, assumed };
});

/** Of those in the file's own package. */
function nearest(workspace: Workspace, servers: CodeAgent[], path: string): CodeAgent[] {
  const inPackage = servers.filter(({ source }) => packageOf(workspace, source.path) === packageOf(workspace, path));
  for (const place of selfAndAncestors(path)) {
    const within = inPackage.filter(({ source }) => isWithin(place, source.path));
    if (within.length > 0) return within;
  }
  return [];
}

function packageOf(workspace: Workspace, path: string): string {
  const isPackage = (folder: string): boolean =>
    ["package.json", "pyproject.toml"].some((name) => workspace.exists(childPath(folder, name)));
  return foldersOver(workspace, path).find(isPackage) ?? rootOf(workspace, path);
}

function shares(some: Origin[], others: Origin[]): boolean {
  return some.some((origin) => others.includes(origin));
}
