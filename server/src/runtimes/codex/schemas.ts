import { isObject } from "../../../../shared/src/objects";
import { settingAt, withSetting } from "../../../../shared/src/settingsTree";
import { COMBINATORS } from "../kit/mcp";
import type { Values } from "../runtime";

const MOST_BYTES = 5000;
const DEEPEST = 3;
const KEPT_KEYWORDS = /^(?:type|description|enum|const|required|items|additionalProperties|(?:any|one|all)Of|\$ref)$/;
const TABLES = ["properties", "$defs", "definitions"];
const NESTING = ["items", "additionalProperties", ...COMBINATORS];

type Step = (schema: Values, depth: number) => Values;

const only = (schema: Values, keeps: (keyword: string) => boolean): Values =>
  Object.fromEntries(Object.entries(schema).filter(([keyword]) => keeps(keyword)));
const hasAny = (schema: Values, keywords: string[]): boolean => keywords.some((keyword) => keyword in schema);

/** It drops the keywords that it does not know, and gives every object its properties and every array its items. */
const plainStep: Step = (schema) => ({
  ...(schema.type === "object" && { properties: {} }),
  ...(schema.type === "array" && { items: { type: "string" } }),
  ...only(schema, (keyword) => KEPT_KEYWORDS.test(keyword) || TABLES.includes(keyword)),
});

/** What a schema loses while it is too large, in order. */
const LOSSES: Step[] = [
  (schema) => only(schema, (keyword) => keyword !== "description"),
  (schema) => ("$ref" in schema ? {} : only(schema, (keyword) => keyword !== "$defs" && keyword !== "definitions")),
  (schema, depth) => (depth >= DEEPEST && hasAny(schema, ["properties", ...NESTING]) ? {} : schema),
  (schema) => (hasAny(schema, COMBINATORS) ? {} : schema),
];

/** An MCP tool's parameters as Codex sends them. */
export function sentSchema(offered: object): Values {
  const plain = withoutUnusedDefinitions(throughout(offered, plainStep) as Values);
  const fits = (schema: unknown): boolean => Buffer.byteLength(JSON.stringify(schema)) <= MOST_BYTES;
  return {
    properties: {},
    ...(LOSSES.reduce<unknown>((schema, loss) => (fits(schema) ? schema : throughout(schema, loss)), plain) as Values),
  };
}

function withoutUnusedDefinitions({ $defs, definitions, ...schema }: Values): Values {
  const [used, queue] = [{ ...schema }, [schema as unknown]];
  for (const each of queue) {
    for (const [, table, name] of JSON.stringify(each).matchAll(/"\$ref":"#\/(\$defs|definitions)\/([^"/]+)/g)) {
      const definition = settingAt({ $defs, definitions }, [table!, name!]);
      if (definition === undefined || settingAt(used, [table!, name!]) !== undefined) continue;
      Object.assign(used, withSetting(used, [table!, name!], definition));
      queue.push(definition);
    }
  }
  return used;
}

function throughout(schema: unknown, step: Step, depth = 0): unknown {
  if (Array.isArray(schema)) return schema.map((each) => throughout(each, step, depth));
  if (!isObject(schema)) return schema;
  const inner = (value: unknown): unknown => throughout(value, step, depth + 1);
  const entries = Object.entries(step(schema, depth)).map(([keyword, value]) => {
    if (!TABLES.includes(keyword) || !isObject(value))
      return [keyword, NESTING.includes(keyword) ? inner(value) : value];
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, each]) => [name, inner(each)]))];
  });
  return Object.fromEntries(entries);
}
