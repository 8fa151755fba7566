// The simulator, as the command line and the editor use it.
export type { AgentPrompt, Conversation } from "../recordings/conversation";
export { policySchema, type Policy } from "./policy";
export { policyToPython, policyToYaml } from "./policyText";
export { RepeatedCalls } from "../recordings/repeatedCalls";
export { inspectCall, replay, type ReplayOptions } from "./replay";
export { loadStrategies, strategyModulesOf } from "./strategies";
export { RecordingFiles } from "../recordings/files";
export { looksLikeRecording } from "../recordings/find";
export { loadConversations } from "../recordings/load";
export { tune } from "./tune";
