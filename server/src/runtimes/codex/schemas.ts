import { isObject, mapValues } from "../../../../shared/src/objects";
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
  let schema = withoutUnusedDefinitions(throughout(offered, plainStep) as Values);
  for (const loss of LOSSES) {
    if (Buffer.byteLength(JSON.stringify(schema)) > MOST_BYTES) schema = throughout(schema, loss) as Values;
  }
  return { properties: {}, ...schema };
}

function withoutUnusedDefinitions({ $defs, definitions, ...schema }: Values): Values {
  let used = schema;
  const queue: unknown[] = [schema];
  for (const each of queue) {
    for (const [, table, name] of JSON.stringify(each).matchAll(/"\$ref":"#\/(\$defs|definitions)\/([^"/]+)/g)) {
      const definition = settingAt({ $defs, definitions }, [table!, name!]);
      if (definition === undefined || settingAt(used, [table!, name!]) !== undefined) continue;
      used = withSetting(used, [table!, name!], definition);
      queue.push(definition);
    }
  }
  return used;
}

function throughout(schema: unknown, step: Step, depth = 0): unknown {
  if (Array.isArray(schema)) return schema.map((each) => throughout(each, step, depth));
  if (!isObject(schema)) return schema;
  const inner = (value: unknown): unknown => throughout(value, step, depth + 1);
  return mapValues(step(schema, depth), (value, keyword) => {
    if (TABLES.includes(keyword) && isObject(value)) return mapValues(value, inner);
    return NESTING.includes(keyword) ? inner(value) : value;
  });
}
