import type { Listed } from "../../conversation";
import { asList, asObject, asText, leavesOf, objectsIn, type JsonObject } from "../../json/values";
import { entriesOfListing, serverOfTool } from "../../listings";

/** The keys of an attachment whose text is taken to reach the model. */
const ATTACHED_TEXT = new Set(["content", "text", "prompt", "snippet", "addedLines", "addedBlocks"]);

/** The message that Claude Code says an attachment became. */
export function renderedMessage({ rendered, renderedRole }: JsonObject): JsonObject | undefined {
  const texts = objectsIn(rendered).flatMap(({ content }) => content ?? []);
  const content = texts.map((text) => (typeof text === "string" ? { type: "text", text } : text));
  return content.length > 0 ? { role: renderedRole === "system" ? "system" : "user", content } : undefined;
}

/** For versions that do not record what an attachment became. */
export function approximatedMessage({ attachment }: JsonObject): JsonObject | undefined {
  const texts = leavesOf(attachment).flatMap(([key, leaf]) => (ATTACHED_TEXT.has(key) && asText(leaf)) || []);
  const content = `<system-reminder>\n${texts.join("\n")}\n</system-reminder>`;
  return texts.length > 0 ? { role: "user", content } : undefined;
}

export function listedIn(record: JsonObject): Listed[] {
  const attachment = asObject(record.attachment);
  const textsAt = (key: string): string[] => asList(attachment[key]).map((value) => asText(value) ?? "");
  switch (attachment.type) {
    case "skill_listing":
      return entriesOfListing("skill", asText(attachment.content) ?? "", textsAt("names"));
    case "agent_listing_delta": {
      const builtIn = textsAt("builtInTypes");
      const entries = entriesOfListing("subagent", textsAt("addedLines").join("\n"), textsAt("addedTypes"));
      return entries.filter(({ name }) => !builtIn.includes(name));
    }
    case "deferred_tools_delta":
      return textsAt("addedNames").flatMap((text) => {
        const name = serverOfTool(text);
        return name ? [{ kind: "server" as const, name, text }] : [];
      });
    case "mcp_instructions_delta":
      return textsAt("addedNames").map((name, at) => ({
        kind: "server",
        name,
        text: textsAt("addedBlocks")[at] ?? "",
      }));
    default:
      return [];
  }
}
