// The simulator, as the command line and the editor use it.
export type { AgentPrompt, Conversation } from "./conversation";
export { policySchema, type Policy } from "./policy";
export { policyToPython, policyToYaml } from "./policyText";
export { RepeatedCalls } from "./repeatedCalls";
export { inspectCall, replay, type ReplayOptions } from "./replay";
export { loadStrategies, strategyModulesOf } from "./strategies";
export { TranscriptFiles } from "./transcripts/files";
export { looksLikeTranscript } from "./transcripts/find";
export { loadConversations } from "./transcripts/load";
export { tune } from "./tune";
