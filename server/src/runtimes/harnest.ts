import type { AgentRuntime } from "./agentRuntime";

/** An agent is a folder, and a subagent is one under `subagents/`. */
export const harnest: AgentRuntime = {
  title: "Harnest",
  agentFolder: {
    prompt: "instructions.md",
    code: "agent.py",
    tools: "tools",
    skills: "skills",
    servers: "mcp",
    isAgent: (folder, has) => has("config.yaml") || has("agent-card.yaml") || /\/subagents\/[^/]+$/.test(folder),
    skips: (name) => name.startsWith("_"),
  },
};
