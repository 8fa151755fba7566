import { closest } from "fastest-levenshtein";
import * as z from "zod";
import { asObject } from "../../../shared/src/objects";
import { InputError } from "../errors";
import { remembered } from "../remembered";
import type { SourceText } from "./sourceText";
import { nodesAt, parseYaml, spanOfNode, type Problem } from "./yaml";

export type SettingsResult<T> = { value: T; problems?: undefined } | { value?: undefined; problems: Problem[] };

/** Reads a configuration or policy file, YAML or JSON. Each problem names its key and sits on it. */
export function parseSettings<T>(source: SourceText, schema: z.ZodType<T>): SettingsResult<T> {
  if (source.text.includes("\0")) {
    return { problems: [{ message: "The file is not UTF-8 text: save it as UTF-8", span: { start: 0, end: 0 } }] };
  }
  const { document, value, problem } = parseYaml(source.text);
  if (problem) return { problems: [problem] };
  const result = schema.safeParse(value ?? {}, { reportInput: true });
  if (result.success) return { value: result.data };
  const problems = result.error.issues.flatMap((issue) => explain(issue, schema));
  return {
    problems: problems.map(({ message, path, onKey }) => {
      const nodes = nodesAt(document, path);
      return { message, span: spanOfNode(onKey ? nodes.key : (nodes.value ?? nodes.key)) };
    }),
  };
}

/** As `parseSettings`, but refuses a bad file. `name` is how the message refers to it. */
export function readSettings<T>(source: SourceText, schema: z.ZodType<T>, name = source.path): T {
  const { value, problems } = parseSettings(source, schema);
  if (problems) throw new InputError(describeProblems(source, problems, name));
  return value;
}

export function describeProblems(source: SourceText, problems: readonly Problem[], name: string): string {
  return problems.map(({ message, span }) => `${name}:${source.lineNumberAt(span.start)}: ${message}`).join("\n");
}

/** Checks settings that did not come from a file, such as the editor's. */
export function checkSettings<T>(value: unknown, schema: z.ZodType<T>, name: string): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => explain(issue, schema));
  throw new InputError(problems.map(({ message }) => `${name}: ${message}`).join("\n"));
}

/** Leaves out each setting that is wrong, so that it spoils no other. */
export function soundSettings<T>(typed: unknown, schema: z.ZodType<T>): { value: T; dropped: Explanation[] } {
  const dropped: Explanation[] = [];
  for (let value: unknown = asObject(typed); ;) {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return { value: result.data, dropped };
    const [fault] = explain(result.error.issues[0]!, schema);
    dropped.push(fault!);
    value = without(value, fault!.path) ?? {};
  }
}

/** Where `path` leads nowhere, as to a key that is missing, what lacks it goes. */
function without(value: unknown, [step, ...rest]: readonly PropertyKey[]): unknown {
  if (step === undefined || typeof value !== "object" || value === null || !Object.hasOwn(value, step))
    return undefined;
  const entries = Object.entries(value).flatMap(([key, child]): [string, unknown][] => {
    const kept: unknown = key === String(step) ? without(child, rest) : child;
    return kept === undefined ? [] : [[key, kept]];
  });
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** One of `names`, in any letter case. */
export function anyCase<const Name extends string>(names: readonly Name[]): z.ZodType<Name> {
  return z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), z.enum(names));
}

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The schema as the user writes to it: keys with defaults are optional. */
export const jsonSchemaOf = remembered((schema: z.ZodType): JsonSchema =>
  z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any" }),
);

/** Every schema that a value at `path` may satisfy. */
export function schemasAt(root: JsonSchema, path: readonly PropertyKey[]): JsonSchema[] {
  const alternatives = (schema: unknown): JsonSchema[] => {
    if (typeof schema !== "object" || schema === null) return [];
    return [schema as JsonSchema, ...((schema as JsonSchema).anyOf ?? []).flatMap(alternatives)];
  };
  const child = (schema: JsonSchema, step: PropertyKey): unknown =>
    typeof step === "number" ? schema.items : (schema.properties?.[String(step)] ?? schema.additionalProperties);
  return path.reduce<JsonSchema[]>(
    (schemas, step) => schemas.flatMap((schema) => alternatives(child(schema, step))),
    alternatives(root),
  );
}

interface Explanation {
  message: string;
  path: PropertyKey[];
  onKey?: boolean;
}

const HOW_TO_WRITE: Partial<Record<string, string>> = {
  boolean: "write true or false, without quotes",
  number: "write a number, without quotes, separators or a unit",
};

function explain(issue: z.core.$ZodIssue, schema: z.ZodType): Explanation[] {
  const where = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const root = jsonSchemaOf(schema);
    return issue.keys.map((key) => ({
      // In { lines: 5,000 } the comma starts another key.
      message: /^\d+$/.test(key)
        ? `A comma splits a number${where && ` in ${where}`}. Drop the comma: write 5000, not 5,000.`
        : `Unknown key "${key}"${where && ` in ${where}`}. ${adviceOnKey(root, issue.path, key)}`,
      path: [...issue.path, key],
      onKey: true,
    }));
  }
  const found =
    typeof issue.input === "object" || issue.input === undefined || !where ? "" : ` is ${JSON.stringify(issue.input)}`;
  const cause =
    (issue.code === "invalid_type" && typeof issue.input === "string" && HOW_TO_WRITE[issue.expected]) ||
    issue.message.replace(/^Invalid (?:input|option): /, "").replace(/^./, (first) => first.toLowerCase());
  return [{ message: `${where || "The file"}${found}: ${cause}`, path: issue.path }];
}

/** The nearest valid key and, for a key that is only indented wrongly, its place. */
function adviceOnKey(root: JsonSchema, path: readonly PropertyKey[], key: string): string {
  const keysAt = (at: readonly PropertyKey[]): string[] =>
    schemasAt(root, at).flatMap(({ properties }) => Object.keys(properties ?? {}));
  const valid = keysAt(path);
  const nearest = closest(key.toLowerCase(), valid);
  const places = [...path.map((_, depth) => path.slice(0, depth)).reverse(), ...valid.map((name) => [...path, name])];
  const homes = places.filter((place) => keysAt(place).includes(key));
  if (homes.length !== 1) return `Did you mean "${nearest}"?`;
  const home = homes[0]!.length > 0 ? `under ${homes[0]!.join(".")}` : "at the top level";
  return `It belongs ${home}. The nearest key that is valid here is "${nearest}".`;
}
