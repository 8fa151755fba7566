import { mapValues } from "../../../../shared/src/objects";
import type { Tokens } from "../runtime";

const XML_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

export function escapeXml(text: string, characters = /[&<>"']/g): string {
  return text.replace(characters, (character) => XML_ESCAPES[character]!);
}

/** The entry that the Agent Skills specification suggests. */
export function skillElement(fields: Record<string, string>, indent = ""): string {
  const inner = Object.entries(fields).map(([tag, text]) => `${indent}  <${tag}>${text}</${tag}>\n`);
  return `${indent}<skill>\n${inner.join("")}${indent}</skill>\n`;
}

/** As it stands in the JSON of a tool's description. */
export function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** That share of a measured text. */
export function scaled(tokens: Tokens, share: number): Tokens {
  return mapValues(tokens, (count) => Math.round(count * share)) as Tokens;
}
