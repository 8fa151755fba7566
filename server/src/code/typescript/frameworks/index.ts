import type { ScriptFramework } from "../framework";
import { aiSdk } from "./aiSdk";
import { fastMcp } from "./fastMcp";
import { langChain } from "./langchain";
import { mcpSdk } from "./mcpSdk";

export const SCRIPT_FRAMEWORKS: ScriptFramework[] = [aiSdk, mcpSdk, fastMcp, langChain];
