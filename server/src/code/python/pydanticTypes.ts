import type { Schema } from "../source/gaps";

const string = (format: string, more: Schema = {}): Schema => ({ type: "string", format, ...more });

/** The JSON Schemas that Pydantic 2 gives to types that take no arguments. */
export const SIMPLE_TYPES = new Map<string, Schema>(
  Object.entries({
    Any: {},
    object: {},
    str: { type: "string" },
    StrictStr: { type: "string" },
    LiteralString: { type: "string" },
    int: { type: "integer" },
    StrictInt: { type: "integer" },
    PositiveInt: { type: "integer", exclusiveMinimum: 0 },
    NonNegativeInt: { type: "integer", minimum: 0 },
    NegativeInt: { type: "integer", exclusiveMaximum: 0 },
    NonPositiveInt: { type: "integer", maximum: 0 },
    float: { type: "number" },
    StrictFloat: { type: "number" },
    FiniteFloat: { type: "number" },
    PositiveFloat: { type: "number", exclusiveMinimum: 0 },
    NonNegativeFloat: { type: "number", minimum: 0 },
    NegativeFloat: { type: "number", exclusiveMaximum: 0 },
    NonPositiveFloat: { type: "number", maximum: 0 },
    Decimal: { anyOf: [{ type: "number" }, { type: "string" }] },
    bool: { type: "boolean" },
    StrictBool: { type: "boolean" },
    NoneType: { type: "null" },
    bytes: string("binary"),
    date: string("date"),
    PastDate: string("date"),
    FutureDate: string("date"),
    datetime: string("date-time"),
    AwareDatetime: string("date-time"),
    NaiveDatetime: string("date-time"),
    time: string("time"),
    timedelta: string("duration"),
    UUID: string("uuid"),
    UUID4: string("uuid4"),
    Path: string("path"),
    FilePath: string("file-path"),
    DirectoryPath: string("directory-path"),
    Pattern: string("regex"),
    EmailStr: string("email"),
    SecretStr: string("password", { writeOnly: true }),
    AnyUrl: string("uri", { minLength: 1 }),
    AnyHttpUrl: string("uri", { minLength: 1 }),
    HttpUrl: string("uri", { minLength: 1, maxLength: 2083 }),
    IPv4Address: string("ipv4"),
    IPv6Address: string("ipv6"),
    IPv4Network: string("ipv4network"),
    IPv6Network: string("ipv6network"),
    IPvAnyAddress: string("ipvanyaddress"),
  }),
);

/** `conint(ge=1)` is `int` with `Field(ge=1)`. */
export const CONSTRAINED_TYPES = new Map([
  ["conint", "int"],
  ["confloat", "float"],
  ["condecimal", "Decimal"],
  ["constr", "str"],
  ["conlist", "list"],
  ["conset", "set"],
]);

const NUMBER_LIMITS = {
  gt: "exclusiveMinimum",
  ge: "minimum",
  lt: "exclusiveMaximum",
  le: "maximum",
  multiple_of: "multipleOf",
};

/** The keywords that the settings of `Field` become, for any type. */
export const ANNOTATIONS = { title: "title", description: "description", examples: "examples" };

/** And for each JSON type. */
export const LIMITS: Record<string, Record<string, string>> = {
  integer: NUMBER_LIMITS,
  number: NUMBER_LIMITS,
  string: { min_length: "minLength", max_length: "maxLength", pattern: "pattern" },
  array: { min_length: "minItems", max_length: "maxItems", min_items: "minItems", max_items: "maxItems" },
  object: { min_length: "minProperties", max_length: "maxProperties" },
};

/** Python's `str.title`, with spaces for underscores. */
export function titleOf(name: string): string {
  const titled = name.replace(/\p{L}+/gu, (word) => word[0]!.toUpperCase() + word.slice(1).toLowerCase());
  return titled.replaceAll("_", " ").trim();
}

export function choiceOf(values: unknown[]): Schema {
  const types = new Set(values.map(jsonTypeOf));
  if (types.has("number")) types.delete("integer");
  return types.size === 1 ? { enum: values, type: [...types][0] } : { enum: values };
}

function jsonTypeOf(value: unknown): string {
  if (value === null) return "null";
  return Number.isInteger(value) ? "integer" : Array.isArray(value) ? "array" : typeof value;
}
