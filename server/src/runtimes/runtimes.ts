import { claudeCode } from "./claudeCode";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./geminiCli";
import type { Runtime } from "./runtime";

export const RUNTIMES: readonly Runtime[] = [claudeCode, codex, copilot, cursor, gemini];
