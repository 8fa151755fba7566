import type { SourceText } from "../text/sourceText";
import type { CodeAgent } from "./agent";
import { AgentFinder } from "./agents/agentFinder";
import { PYTHON_FRAMEWORKS } from "./python/frameworks";
import { PYTHON } from "./python/language";
import { isPythonPath } from "./readTools";
import { Evaluator } from "./source/evaluator";
import type { CodeReader } from "./source/files";
import type * as Script from "./typescript/frameworks";
import { TYPESCRIPT } from "./typescript/language";

const SIGNS = [
  /FastMCP|(?:MCP|Mcp)(?:Server)?\s*[([]|SystemMessage|from_?[mM]essages|\b(?:generate|stream)(?:Text|Object)\b/,
  /\brole["']?\s*:\s*["'](?:system|developer)["']/,
  /(?:Agent|_agent)\w{0,20}\s*[(<[]|Agent\s+as\s|Agent\):/,
];
const PAIRED_SIGNS: [RegExp, RegExp][] = [
  [/(?:invoke|stream)\w{0,40}\(/, /\bllm|_llm|langchain|langgraph|bind_?[tT]ools/],
  [/\bServer\s*\(/, /modelcontextprotocol|mcp\.server/],
  [/\b(?:instructions?|system(?:_?[pP]rompt)?)\s*[=:,]|["'](?:system|developer)["']/, /\bmodel\b|agent|mcp/i],
];

/** A test of the text alone, so that most files need no parser. */
export function mayDeclareAgents(text: string): boolean {
  return SIGNS.some((sign) => sign.test(text)) || PAIRED_SIGNS.some((pair) => pair.every((sign) => sign.test(text)));
}

/** The agents and MCP servers that a file makes, in the order of its source. `loadParserFor` must have resolved. */
export function readAgents(source: SourceText, reader: CodeReader): CodeAgent[] {
  const isPython = isPythonPath(source.path);
  const evaluator = new Evaluator(isPython ? PYTHON : TYPESCRIPT, reader);
  const frameworks = isPython ? PYTHON_FRAMEWORKS : scriptFrameworks();
  return new AgentFinder(evaluator.programOf(source), evaluator, frameworks).findAll();
}

function scriptFrameworks(): typeof Script.SCRIPT_FRAMEWORKS {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- They bring zod, which Python files do not need.
  return (require("./typescript/frameworks") as typeof Script).SCRIPT_FRAMEWORKS;
}
