// What package.json must repeat of the source. `npm run manifest` writes it, and a test fails while it is stale.
import type manifest from "../../../package.json";
import { RECORDING_EXTENSIONS } from "../../../shared/src/replay";
import { configurationSchema } from "../rules/configurationSchema";
import { RUNTIMES } from "../runtimes/runtimes";
import { jsonSchemaOf, type JsonSchema } from "../text/readSettings";

export type Manifest = typeof manifest;

/** Each setting that stands in for a key of the configuration file, with that key and its default. */
const FALLBACKS = {
  tier: ["tier", null],
  contextWindow: ["context_window", null],
  tokenizer: ["tokenizer", "auto"],
  model: ["model", null],
  runtimes: ["runtimes", null],
  budgets: ["budgets", {}],
  rules: ["rules", {}],
} as const;

export function withGeneratedParts(typed: Manifest): Manifest {
  const result = structuredClone(typed);
  const { configuration, menus } = result.contributes;
  result.activationEvents = [
    ...typed.activationEvents.filter((event) => !event.startsWith("workspaceContains:")),
    ...new Set(RUNTIMES.flatMap(({ marks }) => marks.map((mark) => `workspaceContains:${mark}`))),
  ];

  const keys = jsonSchemaOf(configurationSchema()).properties!;
  for (const [setting, [key, byDefault]] of Object.entries(FALLBACKS)) {
    Object.assign(configuration.properties, {
      [`contextBudget.${setting}`]: settingFor(keys[key] as JsonSchema, byDefault),
    });
  }

  const extensions = RECORDING_EXTENSIONS.map((extension) => extension.slice(1)).join("|");
  for (const entry of Object.values(menus).flat()) {
    if (entry.when.startsWith("resourceExtname")) entry.when = `resourceExtname =~ /^\\.(${extensions})$/i`;
  }
  return result;
}

function settingFor(key: JsonSchema, byDefault: unknown): object {
  const { description, ...schema } = withoutNull(key);
  return {
    scope: "resource",
    ...schema,
    ...(byDefault === null && { type: [schema.type, "null"], enum: schema.enum && [null, ...schema.enum] }),
    default: byDefault,
    markdownDescription: `${description!.replace(/\btier\b/, "`#contextBudget.tier#`")} A \`context-budget.yaml\` beats this setting.`,
  };
}

/** The settings editor shows no control for a choice of schemas. */
function withoutNull({ anyOf, ...schema }: JsonSchema): JsonSchema {
  return { ...anyOf?.[0], ...schema };
}
