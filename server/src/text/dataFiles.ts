import { parse as parseJsonc, printParseErrorCode, type ParseError, type ParseOptions } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { isObject } from "../../../shared/src/objects";
import type { SourceText, Span } from "./sourceText";
import { parseYaml, type Problem } from "./yaml";

export interface ParsedValues {
  /** Empty where there is a problem. */
  values: Record<string, unknown>;
  problem?: Problem;
}

/** Another program's settings or manifest: TOML or YAML by its ending, else JSON, which may have comments. */
export function parseValues(source: SourceText): ParsedValues {
  const parse = source.path.endsWith(".toml") ? asToml : /\.ya?ml$/.test(source.path) ? asYaml : asJson;
  const { value, problem } = parse(source);
  if (problem) return { values: {}, problem };
  if (isObject(value) || value === undefined || value === null) return { values: value ?? {} };
  return { values: {}, problem: { message: "it must hold keys and values", span: source.lineSpan(0) } };
}

/** Where a JSON file first has what only a lenient reader takes: a comment, or a trailing comma. */
export function departureFromJson(source: SourceText): Span | undefined {
  return asJson(source, { disallowComments: true }).problem?.span;
}

interface Parsed {
  value?: unknown;
  problem?: Problem;
}

function asYaml({ text }: SourceText): Parsed {
  return parseYaml(text);
}

function asJson(source: SourceText, options: ParseOptions = { allowTrailingComma: true }): Parsed {
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(source.text, errors, { ...options, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return { value };
  const message = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  return { problem: { message, span: { start: first.offset, end: first.offset + first.length } } };
}

function asToml(source: SourceText): Parsed {
  try {
    return { value: parseToml(source.text) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const message = error.message.split("\n", 1)[0]!.replace(/^Invalid TOML document: /, "");
    return { problem: { message, span: source.lineSpan(error.line - 1) } };
  }
}
