// The simulator, as the command line and the editor use it.
export type { AgentPrompt, Conversation } from "./conversation";
export type { Control } from "./pace";
export { policySchema, type Policy } from "./policy";
export { policyToPython, policyToYaml } from "./policyText";
export { inspectCall, replay, type ReplayOptions } from "./replay";
export { loadStrategies, type Strategies } from "./strategies";
export { TRANSCRIPT_EXTENSIONS, looksLikeTranscript, transcriptFilesIn } from "./transcripts/find";
export { TranscriptError, loadConversations } from "./transcripts/load";
export { tune, type Tuning } from "./tune";
