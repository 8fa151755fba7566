import * as z from "zod";
import { childPath } from "../../files/paths";
import type { Evaluator } from "../source/evaluator";
import type { Gaps, Schema } from "../source/gaps";
import { mapSchemas, without } from "../source/jsonSchema";
import { foldersAbove } from "../source/modules";
import { lastNameOf, type Value } from "../source/values";
import { ZodBuilder } from "./zodBuilder";

export const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

export interface Conversion {
  target: "draft-7" | "draft-2020-12";
  io: "input" | "output";
  /** What the framework sends in place of a zod schema that is not an object. */
  ifNoObject?: Schema;
  /** What the framework does to the JSON Schema of a zod schema. */
  adjust?(schema: Schema): Schema;
}

/** Predicts the JSON Schema of one tool's input, whether it is written with zod or spelled out. */
export class InputSchemas {
  constructor(
    private readonly evaluator: Evaluator,
    private readonly gaps: Gaps,
    private readonly importer: string,
  ) {}

  of(value: Value, conversion: Conversion): Schema {
    const wrapped =
      value.kind === "call" && /^(jsonSchema|zodSchema|zodToJsonSchema|toJSONSchema)$/.test(lastNameOf(value) ?? "");
    const inner = (wrapped && value.args[0]) || value;
    if (inner.kind === "record" && inner.entries.get("type")?.kind === "text") return this.gaps.schema(inner);
    const builder = new ZodBuilder(this.evaluator, this.gaps);
    const schema = builder.schemaOf(inner);
    if (!schema) return { type: "object" };
    const isZod3 = builder.entryPoints.has("/v3") || (builder.entryPoints.has("") && this.dependsOnZod3());
    // A schema that could not be read stands as `any`, and may well be an object.
    const isOther = !["object", "any", "unknown"].includes(schema.def.type) || endsInEffect(inner, isZod3);
    if (conversion.ifNoObject && inner === value && isOther) return conversion.ifNoObject;
    const { target, io } = isZod3 ? ({ target: "draft-7", io: "input" } as const) : conversion;
    try {
      const json = mapSchemas(
        z.toJSONSchema(schema, { target, io, unrepresentable: "any" }) as Schema,
        unwrapReference,
      );
      return isZod3 ? asZod3(json) : (conversion.adjust?.(json) ?? json);
    } catch {
      // Zod checks some of its arguments only now.
      this.gaps.addValue("the schema", inner);
      return { type: "object" };
    }
  }

  private dependsOnZod3(): boolean {
    for (const folder of foldersAbove(this.importer)) {
      const manifest = this.evaluator.reader.read(childPath(folder, "package.json"));
      const range = manifest && /"zod"\s*:\s*"([^"]*)"/.exec(manifest.text)?.[1];
      if (range) return /^[\^~]?3\b[^|]*$/.test(range);
    }
    return false;
  }
}

/** An effect is left out of a schema as we rebuild it, but what it returns is no longer an object's schema. */
function endsInEffect(value: Value, isZod3: boolean): boolean {
  if (value.kind !== "call" || value.callee.kind !== "member") return false;
  const { name, object } = value.callee;
  const isEffect = /^(transform|pipe)$/.test(name) || (isZod3 && /^(refine|superRefine)$/.test(name));
  return isEffect || endsInEffect(object, isZod3);
}

export function closeObjects(schema: Schema): Schema {
  return mapSchemas(schema, (each) =>
    each.type === "object" && typeof each.additionalProperties !== "object"
      ? { ...each, additionalProperties: false }
      : each,
  );
}

/** We rebuild each cycle with a `z.lazy` of our own, which zod writes as one more `allOf`. */
function unwrapReference(schema: Schema): Schema {
  const [only, ...others] = Object.keys(schema).length === 1 ? ((schema.allOf ?? []) as Schema[]) : [];
  return only?.$ref && others.length === 0 ? only : schema;
}

/** Zod 3 goes through another converter, which closes objects and writes neither safe-integer bounds nor format patterns. */
function asZod3(schema: Schema): Schema {
  const converted = mapSchemas(closeObjects(without(schema, "$schema")), (each) => {
    const implied = ["minimum", "maximum"].filter((bound) => Math.abs(Number(each[bound])) === Number.MAX_SAFE_INTEGER);
    const { oneOf: anyOf, ...rest } = without(each, "propertyNames", ...implied, ...(each.format ? ["pattern"] : []));
    return anyOf ? { anyOf: anyOf as Schema[], ...rest } : rest;
  });
  return { ...converted, $schema: DRAFT_7 };
}
