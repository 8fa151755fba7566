import type { HelpToolRecipe, PythonFramework } from "../framework";
import { anthropic } from "./anthropic";
import { crewAi } from "./crewAi";
import { fastMcp } from "./fastMcp";
import { googleAdk } from "./googleAdk";
import { harnest } from "./harnest";
import { langChain } from "./langchain";
import { mcpSdk } from "./mcpSdk";
import { openAiAgents } from "./openAiAgents";
import { pydanticAi } from "./pydanticAi";
import { smolagents } from "./smolagents";
import { strands } from "./strands";
import { unknownFramework } from "./unknown";

export const PYTHON_FRAMEWORKS: PythonFramework[] = [
  fastMcp,
  mcpSdk,
  pydanticAi,
  langChain,
  openAiAgents,
  anthropic,
  harnest,
  googleAdk,
  smolagents,
  strands,
  crewAi,
];

export function helpToolRecipeOf(framework: string): HelpToolRecipe {
  return (PYTHON_FRAMEWORKS.find(({ name }) => name === framework) ?? unknownFramework).helpTool;
}

/** A tool's help file, relative to the folder of its source. */
export function helpFileOf(framework: string, toolName: string): string {
  return `${helpToolRecipeOf(framework).folder ?? "tool_help"}/${toolName}.md`;
}
