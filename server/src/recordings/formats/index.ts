import type { ListFormat, LogFormat } from "../format";
import { adk } from "./adk";
import { anthropic } from "./anthropic";
import { claudeCode } from "./claudeCode";
import { codex } from "./codex";
import { langchain } from "./langchain";
import { openaiChat } from "./openaiChat";
import { openaiResponses } from "./openaiResponses";
import { pi } from "./pi";

export const LOG_FORMATS: LogFormat[] = [claudeCode, codex, pi];

/** The most particular first. */
export const LIST_FORMATS: ListFormat[] = [langchain, adk, openaiResponses, anthropic, openaiChat];
