import { parse, type SyntaxTree } from "../source/parser";

const LONG_STRING = /"""(?:\\[^]|[^])*?(?:"""|$)|'''(?:\\[^]|[^])*?(?:'''|$)/;
const SHORT_STRING = /"(?:\\[^]|[^"\n])*"?|'(?:\\[^]|[^'\n])*'?/;
/** Strings and trailing comments are matched only so that nothing in them is taken for a line of comment. */
const TOKENS = new RegExp(`(?<=^|\\n)([ \\t]*#.*)|#.*|${LONG_STRING.source}|${SHORT_STRING.source}`, "g");

/**
 * At each line of comment the grammar looks past all those that follow, for the next indentation, so a run of them
 * takes quadratic time. It is given spaces in their place.
 */
export function parsePython(text: string): SyntaxTree {
  return parse(
    "python",
    text.replace(TOKENS, (token, comment?: string) => (comment ? " ".repeat(token.length) : token)),
  );
}
