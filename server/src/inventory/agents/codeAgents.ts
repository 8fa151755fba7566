import type { CodeAgent } from "../../code/agent";
import { readAgents } from "../../code/readAgents";
import { isToolLanguage } from "../../code/readTools";
import { tokenizerOfModel, type Tokenizer } from "../../text/tokenizers";
import { enclosingRoot } from "../../project/search";
import { dirname } from "../../files/paths";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { canParse, codeAt, codeNear, codeReaderFor } from "./codeFiles";
import { sharedSize, type Item } from "../item";

/** An agent or an MCP server in code, with the tokens in which it is counted. */
export interface AgentInCode {
  code: CodeAgent;
  /** The configured one, else the one that its code names. */
  model?: string;
  tokenizer: Tokenizer;
  prompt?: Item;
}

export function isPromptInCode(item: Item): boolean {
  return item.kind === "prompt" && item.unresolved !== undefined;
}

export const agentsMadeIn = query((workspace, path): AgentInCode[] => {
  const source = isToolLanguage(path) && codeAt(workspace, path).mayHoldAgents && workspace.read(path);
  if (!source || !canParse(workspace, path)) return NONE;
  const settings = settingsFor(workspace, path);
  const agents = readAgents(source, codeReaderFor(workspace, path)).map((code): AgentInCode => {
    const tokenizer = settings.chosenTokenizer ?? (code.model ? tokenizerOfModel(code.model) : settings.tokenizer);
    const agent = { code, model: settings.model ?? code.model, tokenizer };
    if (!code.prompt) return agent;
    const { text, source: home, span, unresolved } = code.prompt;
    const [size, partial] = [sharedSize(workspace, text, tokenizer), unresolved.length > 0];
    const prompt = { name: code.name, source: home, span, broughtBy: path, size, partial, unresolved };
    return { ...agent, prompt: { ...prompt, kind: "prompt", load: "always" } };
  });
  return agents.length > 0 ? agents : NONE;
});

// One value for every file with no agent, so that an edit to such a file changes nothing downstream.
const NONE: AgentInCode[] = [];

/** The other files whose agents have their prompt in this one. For a file that is not code, its path has to suggest that. */
export function promptUsersOf(workspace: Workspace, path: string): string[] {
  const mayHoldPrompt =
    isToolLanguage(path) ||
    (/prompt|instruction|system|agents?\.ya?ml$/i.test(path) && enclosingRoot(workspace, dirname(path)));
  return (mayHoldPrompt ? codeNear(workspace, path) : []).filter((file) =>
    agentsMadeIn(workspace, file).some(({ prompt }) => prompt?.source.path === path),
  );
}

/** The agents whose prompt is written in a file, whichever file makes them. */
export function agentsPromptedIn(workspace: Workspace, path: string): AgentInCode[] {
  return [path, ...promptUsersOf(workspace, path)]
    .flatMap((file) => agentsMadeIn(workspace, file))
    .filter(({ prompt }) => prompt?.source.path === path);
}
