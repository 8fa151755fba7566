import type { SourceText, Span } from "../text/sourceText";
import { PYTHON } from "./python/language";
import { isPythonPath } from "./readTools";
import { Evaluator } from "./source/evaluator";
import { Gaps } from "./source/gaps";
import { calledName, spanOf } from "./source/program";

export interface TokenPolicyCall {
  span: Span;
  /** Keyed as in a policy file, and not yet validated. */
  settings: Record<string, unknown>;
}

/**
 * The `TokenPolicy(...)` calls of a Python file whose arguments are all literals, or constants of that file.
 * `loadParserFor` must have resolved.
 */
export function findTokenPolicies(source: SourceText): TokenPolicyCall[] {
  if (!isPythonPath(source.path) || !source.text.includes("TokenPolicy")) return [];
  const evaluator = new Evaluator(PYTHON, { read: () => undefined });
  return evaluator.programOf(source).calls.flatMap(({ call, scope }) => {
    if (calledName(call.callee, scope) !== "TokenPolicy" || call.args.length > 0) return [];
    const gaps = new Gaps();
    const settings = gaps.schema(evaluator.callAt(call, evaluator.environmentOf(scope)).keywords);
    return gaps.phrases.length > 0 ? [] : [{ span: spanOf(call), settings }];
  });
}
