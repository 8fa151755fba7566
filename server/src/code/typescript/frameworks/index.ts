import type { ScriptFramework } from "../framework";
import { aiSdk } from "./aiSdk";
import { langChain } from "./langchain";
import { mcpSdk } from "./mcpSdk";
import { wrapper } from "./wrapper";

export const SCRIPT_FRAMEWORKS: ScriptFramework[] = [aiSdk, mcpSdk, langChain, wrapper];
