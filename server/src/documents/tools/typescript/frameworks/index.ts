import type { ScriptFramework } from "../framework";
import { aiSdk } from "./aiSdk";
import { langChain } from "./langchain";
import { mcpSdk } from "./mcpSdk";

export const SCRIPT_FRAMEWORKS: ScriptFramework[] = [aiSdk, mcpSdk, langChain];
