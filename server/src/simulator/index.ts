// The simulator, as the command line and the editor use it.
export type { AgentPrompt, Conversation } from "./conversation";
export { policySchema, type Policy } from "./policy";
export { policyToPython, policyToYaml } from "./policyText";
export { inspectCall, replay, type ReplayOptions } from "./replay";
export { loadStrategies } from "./strategies";
export { looksLikeTranscript, transcriptFilesIn } from "./transcripts/find";
export { TranscriptError, loadConversations } from "./transcripts/load";
export { tune } from "./tune";
