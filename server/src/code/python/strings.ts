import type { Span } from "../../text/sourceText";
import { commonEscape, decodeString, type Escapes, type StringLiteral } from "../source/stringLiteral";

/** The value of text inside a Python string whose opening is `opening`, such as `r"""`. */
export function decodePythonString(sourceText: string, content: Span, opening: string): StringLiteral {
  const [isRaw, isFormatted] = [/r/i.test(opening), /f/i.test(opening)];
  const pattern = isRaw ? (isFormatted ? BRACES : undefined) : isFormatted ? ESCAPES_AND_BRACES : ESCAPES;
  return decodeString(sourceText, content, pattern && { pattern, resolve });
}

const ESCAPES = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\n\\'"abfnrtv])/g;
const BRACES = /\{\{|\}\}/g;
const ESCAPES_AND_BRACES = new RegExp(`${ESCAPES.source}|${BRACES.source}`, "g");

const resolve: Escapes["resolve"] = (escape) => {
  if (!escape.startsWith("\\")) return escape[0]!;
  return escape === "\\a" ? "\x07" : (commonEscape(escape) ?? escape);
};
