import type { ListFormat, LogFormat } from "../format";
import { adk } from "./adk";
import { aiSdk } from "./aiSdk";
import { aiSdkSpans } from "./aiSdkSpans";
import { aiSdkUi } from "./aiSdkUi";
import { anthropic } from "./anthropic";
import { claudeCode } from "./claudeCode";
import { codex } from "./codex";
import { converse } from "./converse";
import { geminiCli } from "./geminiCli";
import { langchain } from "./langchain";
import { openaiChat } from "./openaiChat";
import { openaiResponses } from "./openaiResponses";
import { opencode } from "./opencode";
import { openInference } from "./openInference";
import { otelGenAi } from "./otelGenAi";
import { pi } from "./pi";
import { pydanticAi } from "./pydanticAi";

// In both lists the most particular comes first.

export const LOG_FORMATS: LogFormat[] = [
  claudeCode,
  codex,
  pi,
  geminiCli,
  opencode,
  openInference,
  aiSdkSpans,
  otelGenAi,
];

export const LIST_FORMATS: ListFormat[] = [
  langchain,
  pydanticAi,
  aiSdkUi,
  aiSdk,
  adk,
  converse,
  openaiResponses,
  anthropic,
  openaiChat,
];
