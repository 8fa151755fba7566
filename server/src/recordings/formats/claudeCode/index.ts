import { ConversationBuilder } from "../../builder";
import type { LogFormat, LogReader } from "../../format";
import { asText, type JsonObject } from "../../json/values";
import type { Neighbours } from "../../neighbours";
import { anthropicDialect } from "../anthropic";
import { OwnCalls, runningTotalOf } from "./billing";
import { Entries } from "./entries";
import { Requests } from "./requests";
import { Threads } from "./threads";

/** A Claude Code session: a tree of records, in which one response is spread over a line for each block. */
export const claudeCode: LogFormat = {
  name: "claude-code",
  detect: (record) => "uuid" in record && "parentUuid" in record && ("sessionId" in record || "message" in record),
  open: () => new ClaudeCodeReader(),
  store: {
    title: "Claude Code",
    folder: ".claude",
    variable: "CLAUDE_CONFIG_DIR",
    sessions: ["projects"],
    byProject: "name",
  },
  otherFiles: /\/(?:agent-[^/]+\.meta\.json|sessions-index\.json|tool-results\/[^/]+)$/,
};

class ClaudeCodeReader implements LogReader {
  private readonly builder = new ConversationBuilder("claude-code", anthropicDialect);
  private readonly entries = new Entries(this.builder);
  private readonly requests = new Requests(this.builder);
  private readonly ownCalls = new OwnCalls(this.builder.warn);

  add(record: JsonObject): void {
    this.builder.session.version = asText(record.version) ?? this.builder.session.version;
    if (record.type === "cost-state") this.builder.session.runningTotal = runningTotalOf(record, this.builder.warn);
    else if (!this.requests.add(record)) this.entries.add(record);
  }

  async readCompanions(file: string, neighbours: Neighbours): Promise<void> {
    for (const path of await neighbours.under(`${file.replace(/\.jsonl$/i, "")}/subagents`)) {
      const agent = /\/agent-([^/]+)\.jsonl$/.exec(path)?.[1];
      if (agent) this.entries.recordedElsewhere.add(agent);
      if (path.endsWith(".record")) await neighbours.read(path, (record) => this.ownCalls.add(record));
    }
  }

  finish(): ConversationBuilder[] {
    const unplaced = new Set(this.ownCalls.calls);
    new Threads(this.builder, this.entries, this.requests, unplaced).placeAll();
    this.builder.session.isSubagent = this.entries.all.every(({ sidechain }) => sidechain);
    for (const { after, prompt, ...call } of unplaced) this.builder.session.sideCalls.push(call);
    return [this.builder];
  }
}
