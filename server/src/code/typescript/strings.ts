import type { Span } from "../../text/sourceText";
import { commonEscape, decodeString, type Escapes, type StringLiteral } from "../source/stringLiteral";

const ESCAPES: Escapes = {
  pattern: /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{[\da-fA-F]+\}|[^])/g,
  resolve: (escape) => commonEscape(escape) ?? escape.slice(1),
};

export function decodeScriptString(sourceText: string, content: Span, isRaw = false): StringLiteral {
  return decodeString(sourceText, content, isRaw ? undefined : ESCAPES);
}
