import { parse as parseJsonc, printParseErrorCode, type ParseError } from "jsonc-parser";
import { parse as parseToml, TomlError } from "smol-toml";
import { isObject } from "../../../shared/src/objects";
import { oncePerVersion, type SourceText } from "./sourceText";
import { parseYaml, type Problem } from "./yaml";

export interface ParsedValues {
  /** Empty where there is a problem. */
  values: Record<string, unknown>;
  problem?: Problem;
}

/** Another program's settings or manifest: TOML or YAML by its ending, else JSON, which may have comments. */
export const parseValues = oncePerVersion((source): ParsedValues => {
  const parse = source.path.endsWith(".toml") ? asToml : /\.ya?ml$/.test(source.path) ? asYaml : asJson;
  const { value, problem } = parse(source);
  if (problem) return { values: {}, problem };
  if (isObject(value) || value === undefined || value === null) return { values: value ?? {} };
  return { values: {}, problem: { message: "it must hold keys and values", span: source.lineSpan(0) } };
});

interface Parsed {
  value?: unknown;
  problem?: Problem;
}

function asYaml({ text }: SourceText): Parsed {
  return parseYaml(text);
}

function asJson(source: SourceText): Parsed {
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(source.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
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
