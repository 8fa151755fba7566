import { objectsIn } from "../../../../shared/src/objects";
import type { Evaluator } from "../source/evaluator";
import type { Gaps, Schema } from "../source/gaps";
import { cleanDoc } from "../source/indentation";
import { definitionOf, mapSchemas, nonNullOf, without } from "../source/jsonSchema";
import { given, pathOf, type CallValue, type ClassValue, type Environment, type Value } from "../source/values";
import { libraryName, unwrapType, type AnnotatedType, type Field } from "./fields";
import { configOf, fieldsOf, kindOf } from "./models";
import { ANNOTATIONS, choiceOf, CONSTRAINED_TYPES, LIMITS, SIMPLE_TYPES, titleOf } from "./pydanticTypes";

/** Predicts the JSON Schema that Pydantic 2 makes for one tool's arguments. Every Python framework starts from it. */
export class PydanticSchemas {
  private readonly definitions = new Map<string, Schema>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly gaps: Gaps,
  ) {}

  /** The whole schema of a model with these fields. `more` is added at its root. */
  ofFields(fields: Field[], more: Schema = {}): Schema {
    return this.finish({ ...this.objectOf(fields), ...more });
  }

  /** The whole schema of a class, of `Class.model_json_schema()`, or a JSON Schema that the source spells out. */
  ofModel(written: Value): Schema {
    const method = written.kind === "call" && written.callee.kind === "member" ? written.callee : undefined;
    const model = method && /^(model_json_)?schema$/.test(method.name) ? method.object : written;
    return model.kind === "class" ? this.finish(this.classSchema(model)) : this.gaps.schema(model);
  }

  /** The fields of a model, a dataclass or a `TypedDict`. */
  fieldsOf(model: Value | undefined): Field[] | undefined {
    const kind = model?.kind === "class" ? kindOf(model, this.evaluator) : undefined;
    if (model?.kind !== "class" || !kind || kind === "enum") return undefined;
    this.noteUnknownBases(model);
    return fieldsOf(model, this.evaluator);
  }

  /** A class's own docstring, as written. */
  docstringOf(model: Value | undefined): Value | undefined {
    if (model?.kind !== "class" || !model.definition.docstring) return undefined;
    return this.evaluator.evaluate(model.definition.docstring, model.environment);
  }

  private finish(root: Schema): Schema {
    const $defs = sortedByKey(Object.fromEntries(this.definitions));
    return mapSchemas(this.definitions.size > 0 ? { ...root, $defs } : root, sortedByKey);
  }

  private objectOf(fields: Field[]): Schema {
    const named = fields.map((field) => {
      const alias = this.gaps.text(field.settings.get("validation_alias") ?? field.settings.get("alias"));
      return { field, name: alias?.text || field.name };
    });
    const required = named.filter(({ field }) => isRequired(field)).map(({ name }) => name);
    return {
      properties: Object.fromEntries(named.map(({ field, name }) => [name, this.property(field, name)])),
      ...(required.length > 0 && { required }),
      type: "object",
    };
  }

  private property(field: Field, name: string): Schema {
    const schema = this.annotated(field, field.environment);
    const value = field.settings.get("default");
    const defaultValue = value && this.data(value);
    const title = "title" in schema || isReference(schema) ? {} : { title: titleOf(name) };
    return { ...schema, ...title, ...(defaultValue !== undefined && { default: defaultValue }) };
  }

  private schemaOf(type: Value | undefined, environment: Environment): Schema {
    return this.annotated(unwrapType(type, environment, this.evaluator), environment);
  }

  private annotated({ type, settings }: AnnotatedType, environment: Environment): Schema {
    const bare = this.gaps.descend({}, () => (type ? this.bare(type, environment) : {}));
    const limited = this.limited(this.discriminated(bare, settings.get("discriminator")), settings);
    const schema = this.withSettings(limited, settings, ANNOTATIONS);
    if (given(settings.get("deprecated"))) schema.deprecated = true;
    const [extra, spread] = [given(settings.get("json_schema_extra")), settings.get("**")];
    if (spread) this.gaps.addValue("the entries of", spread);
    // A description that only repeats that of its definition is not sent.
    if (schema.description === this.definitionOf(schema)?.description) delete schema.description;
    return { ...schema, ...(extra && this.gaps.schema(extra)) };
  }

  private bare(type: Value, environment: Environment): Schema {
    if (type.kind === "constant" && type.value === null) return { type: "null" };
    if (type.kind === "union") return this.union([type.left, type.right], environment);
    const generic = type.kind === "index" ? type.object : type;
    if (generic.kind === "class") return this.reference(generic.definition.name, () => this.classSchema(generic));
    const name = libraryName(type) ?? "";
    const schema =
      type.kind === "call"
        ? this.called(name, type, environment)
        : (SIMPLE_TYPES.get(name) ?? this.generic(name, type.kind === "index" ? type.items : [], environment));
    if (!schema) this.gaps.addValue("the type", type);
    return schema ?? {};
  }

  private generic(name: string, items: Value[], environment: Environment): Schema | undefined {
    const at = (index: number): Schema => this.schemaOf(items[index], environment);
    if (name === "Optional") return this.union([...items, { kind: "constant", value: null }], environment);
    if (name === "Union") return this.union(items, environment);
    if (name === "Literal") return this.literal(items);
    if (/^(list|deque|(Mutable)?Sequence|Iterable)$/i.test(name)) return { type: "array", items: at(0) };
    if (/^(frozen|Abstract|Mutable)?set$/i.test(name)) return { type: "array", items: at(0), uniqueItems: true };
    if (/^tuple$/i.test(name)) {
      if (items.length === 0 || pathOf(items[1]) === "...") return { type: "array", items: at(0) };
      const prefixItems = items.map((_item, index) => at(index));
      return { type: "array", prefixItems, minItems: items.length, maxItems: items.length };
    }
    if (!/^((default|Ordered)?dict|(Mutable)?Mapping)$/i.test(name)) return undefined;
    const [keys, values] = [at(0), at(1)];
    const names = keys.type === "string" || keys.$ref ? without(keys, "type") : {};
    const additionalProperties = Object.keys(values).length > 0 ? values : true;
    return { type: "object", additionalProperties, ...(Object.keys(names).length > 0 && { propertyNames: names }) };
  }

  private called(name: string, { args, keywords }: CallValue, environment: Environment): Schema | undefined {
    const constrained = CONSTRAINED_TYPES.get(name);
    const bare = constrained && (SIMPLE_TYPES.get(constrained) ?? this.generic(constrained, args, environment));
    if (bare) return this.limited(bare, keywords.entries);
    const [alias, type] = args;
    if (name !== "TypeAliasType" || alias?.kind !== "text") return undefined;
    return this.reference(alias.text, () => this.schemaOf(type, environment));
  }

  private literal(items: Value[]): Schema {
    const flatten = (item: Value): Value[] =>
      this.gaps.descend([], () => {
        if (item.kind === "list" && item.rest) return [...item.items, item.rest];
        const isNested = item.kind === "list" || (item.kind === "index" && libraryName(item) === "Literal");
        return isNested ? item.items.flatMap(flatten) : [item];
      });
    const values = this.distinctData(items.flatMap(flatten));
    const choice = choiceOf(values);
    return values.length === 1 ? { const: values[0], type: choice.type } : choice;
  }

  private union(members: Value[], environment: Environment): Schema {
    const schemas = members.map((member) => this.schemaOf(member, environment));
    const flat = schemas.flatMap((each): Schema[] =>
      Object.keys(each).join() === "anyOf" ? objectsIn(each.anyOf) : [each],
    );
    const distinct = [...new Map(flat.map((each) => [JSON.stringify(each), each])).values()];
    const anyOf = distinct.sort((a, b) => Number(a.type === "null") - Number(b.type === "null"));
    return anyOf.length === 1 ? anyOf[0]! : { anyOf };
  }

  private discriminated(schema: Schema, discriminator: Value | undefined): Schema {
    if (discriminator?.kind !== "text" || !Array.isArray(schema.anyOf)) return schema;
    const oneOf = nonNullOf(schema);
    const tags = oneOf.flatMap((member) => {
      const tag = this.definitionOf(member)?.properties?.[discriminator.text];
      return [tag?.enum ?? tag?.const].flat().map((each) => [String(each), member.$ref]);
    });
    const mapping = Object.fromEntries(tags.sort()) as Schema;
    const tagged = { discriminator: { mapping, propertyName: discriminator.text }, oneOf };
    return oneOf.length < schema.anyOf.length ? { anyOf: [tagged, { type: "null" }] } : tagged;
  }

  /** Limits go inside an optional type, onto the member that is not null. */
  private limited(schema: Schema, settings: Map<string, Value>): Schema {
    return Array.isArray(schema.anyOf)
      ? { ...schema, anyOf: objectsIn(schema.anyOf).map((member) => this.limited(member, settings)) }
      : this.withSettings(schema, settings, LIMITS[schema.type as string]);
  }

  private withSettings(schema: Schema, settings: Map<string, Value>, keywords: Record<string, string> = {}): Schema {
    const result = { ...schema };
    for (const [setting, keyword] of Object.entries(keywords)) {
      const value = given(settings.get(setting));
      const data = value && this.data(value);
      if (data !== undefined) result[keyword] = data;
    }
    return result;
  }

  private reference(name: string, define: () => Schema): Schema {
    if (!this.definitions.has(name)) {
      // A model that holds itself finds this.
      this.definitions.set(name, {});
      this.definitions.set(name, define());
    }
    return { $ref: `#/$defs/${name}` };
  }

  private definitionOf({ $ref }: Schema): Schema | undefined {
    return $ref ? definitionOf($ref, { $defs: Object.fromEntries(this.definitions) }) : undefined;
  }

  private classSchema(owner: ClassValue): Schema {
    const { evaluator, gaps } = this;
    const kind = kindOf(owner, evaluator);
    const config = (setting: string): Value | undefined => given(configOf(owner, setting, evaluator));
    const docstring = gaps.text(this.docstringOf(owner));
    const title = gaps.text(config("title"))?.text ?? owner.definition.name;
    const heading = { title, ...(docstring && { description: cleanDoc(docstring.text) }) };
    if (kind === "enum") return { ...heading, ...choiceOf(this.distinctData(evaluator.itemsOf(owner)!)) };
    if (!kind) gaps.addValue("the type", owner);
    this.noteUnknownBases(owner);
    const object = this.objectOf(fieldsOf(owner, evaluator));
    if (kind === "named-tuple") {
      const prefixItems = Object.values(object.properties!);
      return { type: "array", prefixItems, minItems: object.required?.length, maxItems: prefixItems.length };
    }
    const [extra, more] = [gaps.text(config("extra"))?.text, config("json_schema_extra")];
    const additional = extra === "forbid" || extra === "allow" ? { additionalProperties: extra === "allow" } : {};
    return { ...heading, ...object, ...additional, ...(more && gaps.schema(more)) };
  }

  private noteUnknownBases(owner: ClassValue): void {
    for (const base of this.evaluator.ancestry(owner)) {
      if (base.kind !== "class" && !libraryName(base)) this.gaps.addValue("the fields of", base);
    }
  }

  private distinctData(values: Value[]): unknown[] {
    return [...new Set(values.map((value) => this.data(value)))].filter((each) => each !== undefined);
  }

  /** A default may be an instance of a model, which is sent with the defaults of its own fields. */
  private data(value: Value): unknown {
    return this.gaps.data(value, (other) => {
      if (other.kind === "call" && /^(Path|Decimal|UUID)$/.test(libraryName(other) ?? "")) {
        return this.gaps.text(other.args[0])?.text;
      }
      if (other.kind !== "instance" || !other.made) return undefined;
      const entries = this.fieldsOf(other.of)?.map(({ name, settings }) => {
        const passed = other.made?.keywords.entries.get(name) ?? settings.get("default");
        return [name, passed && this.data(passed)];
      });
      return entries && (Object.fromEntries(entries) as Schema);
    });
  }
}

function isRequired({ settings, marks }: Field): boolean {
  return !settings.has("default") && !given(settings.get("default_factory")) && !marks.includes("NotRequired");
}

function sortedByKey<Entry>(record: Record<string, Entry>): Record<string, Entry> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function isReference(schema: Schema): boolean {
  const members = Array.isArray(schema.anyOf) ? nonNullOf(schema) : [schema];
  return members.length === 1 && "$ref" in members[0]!;
}
