import * as z from "zod";
import { isObject, mapValues } from "../../../../shared/src/objects";
import type { Evaluator } from "../source/evaluator";
import type { Gaps } from "../source/gaps";
import { positional, TOO_LARGE, type CallValue, type RecordValue, type Value } from "../source/values";

/** The part of a name after the package: `zod/v4.z.iso.date` gives `/v4` and `iso.date`. */
const ZOD_NAME = /^zod([\w/]*)(?:\.z|\.default)*\.(?:coerce\.)?([\w.]+)$/;

// prettier-ignore
const CONSTRUCTORS = new Map<string, unknown>(Object.entries({
  any: z.any, unknown: z.unknown, never: z.never, null: z.null, boolean: z.boolean, stringbool: z.stringbool,
  string: z.string, number: z.number, int: z.int, int32: z.int32, uint32: z.uint32, float32: z.float32,
  float64: z.float64, literal: z.literal, enum: z.enum, nativeEnum: z.enum, templateLiteral: z.templateLiteral,
  object: z.object, strictObject: z.strictObject, looseObject: z.looseObject, record: z.record,
  partialRecord: z.partialRecord, array: z.array, tuple: z.tuple, union: z.union, json: z.json,
  discriminatedUnion: z.discriminatedUnion, intersection: z.intersection, optional: z.optional, nullable: z.nullable,
  nullish: z.nullish, email: z.email, url: z.url, httpUrl: z.httpUrl, uuid: z.uuid, uuidv4: z.uuidv4, uuidv7: z.uuidv7,
  guid: z.guid, ulid: z.ulid, nanoid: z.nanoid, cuid: z.cuid, cuid2: z.cuid2, base64: z.base64, e164: z.e164, jwt: z.jwt,
  hostname: z.hostname, hex: z.hex, emoji: z.emoji, ipv4: z.ipv4, ipv6: z.ipv6, cidrv4: z.cidrv4, cidrv6: z.cidrv6,
  "iso.date": z.iso.date, "iso.time": z.iso.time, "iso.datetime": z.iso.datetime, "iso.duration": z.iso.duration,
}));

/** Methods that only build a schema. None of them parses anything. */
const METHODS = new Set(
  `describe meta optional nullable nullish nonoptional default prefault catch readonly array or and unwrap
  min max length nonempty gt gte lt lte int safe finite positive negative nonnegative nonpositive multipleOf step
  regex includes startsWith endsWith lowercase uppercase email url uuid guid ulid nanoid cuid cuid2 base64 emoji jwt
  date time datetime duration ipv4 ipv6 rest exclude extract keyof
  extend safeExtend merge pick omit partial required strict strip passthrough loose catchall`.split(/\s+/),
);

/** These change what is accepted, or what comes out, and leave the input's JSON Schema as it is. */
const INVISIBLE = /^(refine|superRefine|check|transform|overwrite|pipe|brand|trim|toLowerCase|toUpperCase|normalize)$/;

/** In schemas and twentieths of text, with shared ones counted each time that they are used. */
const MAX_WEIGHT = 50_000;

/**
 * Rebuilds the user's zod schemas with our own copy of zod, so that its JSON Schema is the real one. Only data is
 * passed to it: the user's functions, such as refinements, are left out.
 */
export class ZodBuilder {
  /** What followed `zod` in the imports that were met: "", "/v3", "/v4". */
  readonly entryPoints = new Set<string>();
  private readonly built = new Map<Value, { result?: unknown; weight: number; isDone: boolean }>();
  private weight = 0;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly gaps: Gaps,
  ) {}

  /** A schema, or a plain object of schemas, as one schema. */
  schemaOf(value: Value): z.ZodType | undefined {
    const result = this.build(value);
    if (result instanceof z.ZodType) return result;
    return typeof result === "object" && result !== null ? z.object(asShape(result)) : undefined;
  }

  /** `undefined` for what is not known. */
  private build(value: Value): unknown {
    const known = this.built.get(value);
    if (known && !known.isDone) return z.lazy(() => asSchema(known.result));
    if (this.weight > MAX_WEIGHT) return this.giveUp(TOO_LARGE);
    if (known) {
      this.weight += known.weight;
      return known.result;
    }
    const entry = { result: undefined as unknown, weight: -this.weight++, isDone: false };
    this.built.set(value, entry);
    entry.result = this.gaps.descend(undefined, () => this.buildOnce(value));
    entry.weight += this.weight;
    entry.isDone = true;
    return entry.result;
  }

  private buildOnce(value: Value): unknown {
    switch (value.kind) {
      case "constant":
        return value.value;
      case "text":
        this.weight += value.text.length / 20;
        return this.gaps.text(value)?.text;
      case "regex":
        return this.attempt(value, () => new RegExp(value.pattern));
      case "list":
        if (value.rest) this.giveUp(value.rest);
        return value.items.map((item) => this.build(item)).filter((item) => item !== undefined);
      case "record":
        return this.record(value);
      case "function":
        return this.build(this.evaluator.apply({ kind: "call", callee: value, ...positional() }));
      case "member": {
        const object = this.build(value.object);
        const isReadable =
          object instanceof z.ZodType
            ? /^(shape|options|enum|element)$/.test(value.name)
            : isPlain(object) && Object.hasOwn(object, value.name);
        if (isReadable) return (object as Record<string, unknown>)[value.name];
        return object === undefined ? undefined : this.giveUp(value);
      }
      case "call":
        return this.call(value);
      default:
        return this.giveUp(value);
    }
  }

  private record({ entries, rest }: RecordValue): Record<string, unknown> {
    const built = [...entries].map(([key, value]): [string, unknown] => [key, this.build(value)]);
    for (const { at, value } of rest.toReversed()) {
      const spread = this.build(value);
      if (isPlain(spread)) built.splice(at, 0, ...Object.entries(spread));
    }
    return Object.fromEntries(built);
  }

  private call(call: CallValue): unknown {
    const { args } = call;
    const callee = asMethod(call.callee);
    const [, entryPoint, name] = (callee.kind === "module" && ZOD_NAME.exec(callee.name)) || [];
    if (entryPoint !== undefined && name) {
      this.entryPoints.add(entryPoint);
      return this.construct(name, call);
    }
    if (callee.kind !== "member") return this.giveUp(call);
    const receiver = this.build(callee.object);
    const schema = asSchema(receiver);
    if (INVISIBLE.test(callee.name)) return schema;
    const method: unknown = METHODS.has(callee.name) ? Reflect.get(schema, callee.name) : undefined;
    if (typeof method !== "function") return receiver === undefined ? undefined : (this.giveUp(call) ?? schema);
    // An error message, the usual last argument, is no part of the JSON Schema.
    const [first] = args.slice(0, 1).map((arg) => this.build(arg));
    if (args.length > 0 && first === undefined) return callee.name === "default" ? schema.optional() : schema;
    const passed = /[eE]xtend$/.test(callee.name) && isPlain(first) ? asShape(first) : first;
    return this.attempt(call, () => Reflect.apply(method, schema, args.length > 0 ? [passed] : [])) ?? schema;
  }

  private construct(name: string, call: CallValue): unknown {
    const last = call.args.at(-1);
    if (name === "lazy" || name === "preprocess") return last && this.build(last);
    const constructor = CONSTRUCTORS.get(name);
    if (typeof constructor !== "function") return this.giveUp(call);
    let args = call.args.map((arg) => this.build(arg));
    if (/object$/i.test(name)) args = [asShape(args[0] ?? {})];
    if (/^(array|optional|nullable|nullish|intersection)$/.test(name))
      args = args.map(asSchema).slice(0, name === "intersection" ? 2 : 1);
    if (name === "record") args = args.length === 1 ? [z.string(), asSchema(args[0])] : args.slice(0, 2).map(asSchema);
    if (/enum$/i.test(name) && !(typeof args[0] === "object" && Object.keys(args[0] ?? {}).length > 0))
      return z.string();
    return this.attempt(call, () => Reflect.apply(constructor, undefined, args));
  }

  /** Zod refuses arguments that make no sense, as half-typed ones may not. */
  private attempt(value: Value, make: () => unknown): unknown {
    try {
      return make();
    } catch {
      return this.giveUp(value);
    }
  }

  private giveUp(value: Value): undefined {
    this.gaps.addValue("the value of", value);
  }
}

/** `money.optional`, where `money` is from a package, as a method of an unknown schema. */
function asMethod(callee: Value): Value {
  if (callee.kind !== "module" || ZOD_NAME.test(callee.name)) return callee;
  const [, owner, name = ""] = /^(.+)\.(\w+)$/.exec(callee.name) ?? [];
  return owner && METHODS.has(name) ? { kind: "member", object: { kind: "module", name: owner }, name } : callee;
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return isObject(value) && !(value instanceof z.ZodType);
}

function asSchema(value: unknown): z.ZodType {
  return value instanceof z.ZodType ? value : z.any();
}

/** A field whose schema is not known may be optional, so it is counted as that. */
function asShape(record: unknown): Record<string, z.ZodType> {
  return mapValues(isPlain(record) ? record : {}, (value) => (value instanceof z.ZodType ? value : z.any().optional()));
}
