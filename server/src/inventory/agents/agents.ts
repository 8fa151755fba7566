import { groupBy } from "../../../../shared/src/collections";
import { frontmatterOf } from "../../documents/frontmatter";
import { valueSpan, type Skill } from "../../documents/skill";
import { childPath, dirname, isWithin, nameOf, resolve, selfAndAncestors } from "../../files/paths";
import { filesUnder, rootOf } from "../../project/search";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import type { AgentFolder } from "../../runtimes/agentRuntime";
import { AGENT_RUNTIMES } from "../../runtimes/runtimes";
import { Size } from "../../text/size";
import type { Span } from "../../text/sourceText";
import type { Item } from "../item";
import { preloadedSkills, shelvedBody } from "../listings/shelvedFiles";
import { declaredReferences, eachFileOnce, promptFileOf } from "../skills/references";
import { bodyOf, skillAt, skillPathsUnder } from "../skills/skills";
import { toolsGivenTo } from "./agentTools";
import { agentsMadeIn } from "./codeAgents";
import { countedIn, distinct, toolsDeclaredIn, toolsUnder, type ToolItem } from "./tools";

/** A SKILL.md, an AGENT.md, a subagent, or an agent's folder, whose file is its prompt. */
export interface Agent {
  name: string;
  nameSpan: Span;
  body: Item;
  /** Those in mode `always`. */
  references: Item[];
  tools: ToolItem[];
  /** The paths of the skills in its folder. */
  skills: string[];
  /** Where its code names one. */
  model?: string;
  /** What it also loads that the source does not show, a sentence each. */
  unseen: string[];
}

export const agentAt = query((workspace, path): Agent | undefined => {
  const skill = skillAt(workspace, path);
  if (skill) return skillAgent(workspace, skill);
  const layout = agentFolderOf(workspace, path, "prompt");
  return layout ? folderAgent(workspace, path, layout) : subagent(workspace, path);
});

/** The layout of the agent's folder in which this file is the prompt, or the code that the prompt's account counts. */
export function agentFolderOf(workspace: Workspace, path: string, role: "prompt" | "code"): AgentFolder | undefined {
  const has = (name: string): boolean => workspace.exists(childPath(dirname(path), name));
  return AGENT_FOLDERS.find(
    (layout) =>
      nameOf(path) === layout[role] && has(layout.prompt) && has(layout.code) && layout.isAgent(dirname(path), has),
  );
}

const AGENT_FOLDERS = AGENT_RUNTIMES.flatMap(({ agentFolder }) => agentFolder ?? []);

export const agentPathsUnder = query((workspace, folder): string[] => [
  ...skillPathsUnder(workspace, folder),
  ...filesUnder(workspace, folder).filter((path) => agentFolderOf(workspace, path, "prompt")),
]);

function skillAgent(workspace: Workspace, skill: Skill): Agent {
  const { path } = skill.source;
  const listed = skill.tools?.map((name) => ({ name, tools: toolsNamed(workspace, dirname(path), name) }));
  const unfound = (listed ?? []).filter(({ tools }) => tools.length === 0).map(({ name }) => name);
  return {
    name: skill.name,
    nameSpan: skill.nameSpan,
    body: promptFileOf(workspace, path)?.item ?? bodyOf(workspace, path)!,
    references: skill.mode === "always" ? eachFileOnce(workspace, declaredReferences(workspace, path)) : [],
    tools: listed ? distinct(listed.flatMap(({ tools }) => tools)) : ownTools(workspace, dirname(path)),
    skills: [],
    unseen: unfound.length > 0 ? [`These tools are listed but not in the workspace: ${unfound.join(", ")}.`] : [],
  };
}

function subagent(workspace: Workspace, path: string): Agent | undefined {
  const body = shelvedBody(workspace, path);
  if (body?.kind !== "prompt") return undefined;
  const { bodies, unfound } = preloadedSkills(workspace, path);
  return {
    name: body.name,
    nameSpan: valueSpan(frontmatterOf(body.source), "name") ?? body.source.lineSpan(0),
    body,
    references: bodies,
    tools: [],
    skills: [],
    unseen: [
      "As a subagent it is also sent the runtime's tools, and may be sent the project's instructions.",
      unfound.length > 0 && `These skills are to be loaded but are not in the project: ${unfound.join(", ")}.`,
    ].filter((note) => note !== false),
  };
}

/** Of several tools with one name, the nearest. A path names every tool of that file. */
function toolsNamed(workspace: Workspace, folder: string, name: string): ToolItem[] {
  if (/\.(?:py|[cm]?[jt]s)$/i.test(name)) return toolsDeclaredIn(workspace, resolve(folder, name));
  const root = rootOf(workspace, folder);
  const named = toolsByName(workspace, root).get(name) ?? [];
  for (const nearest of selfAndAncestors(folder, root)) {
    const tool = named.find(({ source }) => isWithin(nearest, source.path));
    if (tool) return [tool];
  }
  return [];
}

export const toolsByName = query((workspace, root): Map<string, ToolItem[]> =>
  groupBy(toolsUnder(workspace, root), ({ name }) => name),
);

const ownTools = query((workspace, folder): ToolItem[] => {
  const tools = toolsUnder(workspace, folder);
  if (tools.length === 0) return tools;
  const nested = agentPathsUnder(workspace, folder)
    .map((path) => dirname(path))
    .filter((each) => each !== folder);
  return tools.filter(({ source }) => !nested.some((each) => isWithin(each, source.path)));
});

function folderAgent(workspace: Workspace, path: string, layout: AgentFolder): Agent | undefined {
  const source = workspace.read(path);
  if (!source) return undefined;
  const [folder, name] = [dirname(path), nameOf(dirname(path))];
  const inside = (subfolder: string): string[] =>
    workspace.entriesOf(childPath(folder, subfolder)).flatMap((entry) => (layout.skips(entry.name) ? [] : entry.path));
  const made = agentsMadeIn(workspace, childPath(folder, layout.code)).at(-1);
  const size = new Size(source.text, made?.tokenizer ?? settingsFor(workspace, path).tokenizer);
  const given = made && toolsGivenTo(workspace, made.code);
  const tools = distinct([
    ...inside(layout.tools).flatMap((file) => toolsDeclaredIn(workspace, file)),
    ...(given?.tools ?? []),
  ]);
  const uncounted = [...(made?.code.unresolved ?? []), ...(given?.unfound.map((label) => `the tool ${label}`) ?? [])];
  const servers = inside(layout.servers).filter((file) => file.endsWith(".py"));
  return {
    name,
    nameSpan: source.lineSpan(0),
    model: made?.model,
    body: made?.prompt ?? { kind: "instructions", name, load: "always", source, span: source.whole, size },
    references: [],
    tools: tools.map((tool) => countedIn(workspace, tool, size.tokenizer)),
    skills: inside(layout.skills)
      .map((skill) => childPath(skill, "SKILL.md"))
      .filter((skill) => workspace.exists(skill)),
    unseen: [
      ...servers.map(
        (file) => `The tools of the MCP server in ${layout.servers}/${nameOf(file)} are not in the source.`,
      ),
      ...(uncounted.length > 0 ? [`Not counted, from ${layout.code}: ${uncounted.join("; ")}.`] : []),
    ],
  };
}
