import type { AgentRuntime } from "./agentRuntime";

/** Its skills are agents: a body is a system prompt, and `static_context` names the files that go with it. */
export const olav = {
  title: "OLAV",
  folder: ".olav",
  bodyLines: 350,
  runs: (path) => path.includes("/.olav/"),
  defaultMode: (tier) => (tier === "large" ? "always" : "on_intent"),
} satisfies AgentRuntime;
