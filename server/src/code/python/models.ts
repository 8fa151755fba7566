import type { Evaluator } from "../source/evaluator";
import { writtenKey } from "../source/program";
import { entriesOf, isConstant, pathOf, plainText, type ClassValue, type Value } from "../source/values";
import { libraryName, readField, type Field } from "./fields";

export type ClassKind = "model" | "dataclass" | "typed-dict" | "named-tuple" | "enum";

/** How Pydantic sees a class, if it can make a schema of it. */
export function kindOf(owner: ClassValue, evaluator: Evaluator): ClassKind | undefined {
  const ancestry = evaluator.ancestry(owner);
  const bases = ancestry.map((base) => libraryName(base) ?? "");
  if (bases.some((name) => /^(Str|Int)?(Enum|Flag)$/.test(name))) return "enum";
  if (bases.includes("TypedDict")) return "typed-dict";
  if (bases.includes("NamedTuple")) return "named-tuple";
  if (bases.includes("BaseModel")) return "model";
  const decorators = owner.definition.decorators.map((each) => evaluator.evaluate(each, owner.environment));
  return decorators.some((decorator) => libraryName(decorator) === "dataclass") ? "dataclass" : undefined;
}

/** Its own and inherited fields, those of its bases first. */
export function fieldsOf(owner: ClassValue, evaluator: Evaluator): Field[] {
  const fields = new Map<string, Field>();
  const generator = configOf(owner, "alias_generator", evaluator);
  const isModel = kindOf(owner, evaluator) === "model";
  for (const ancestor of evaluator.ancestry(owner).reverse()) {
    if (ancestor.kind !== "class") continue;
    const body = evaluator.bodyOf(ancestor);
    const isPartial = isConstant(keywordOf(ancestor, "total", evaluator), false);
    for (const variable of ancestor.definition.fields) {
      if (isModel && (variable.name.startsWith("_") || variable.name === "model_config")) continue;
      const field = readField(variable, body, evaluator);
      if (isPartial && !field.marks.includes("Required")) field.marks.push("NotRequired");
      if (pathOf(generator)?.endsWith(".to_camel") && !field.settings.has("alias")) {
        field.settings.set("alias", plainText(field.name.replace(/_(.)/g, (_all, next: string) => next.toUpperCase())));
      }
      const isLeftOut = field.marks.some((mark) => mark === "ClassVar" || mark === "SkipJsonSchema");
      if (!isLeftOut && !isConstant(field.settings.get("init"), false)) fields.set(field.name, field);
    }
  }
  return [...fields.values()];
}

/** As in `class Options(TypedDict, total=False)`. */
function keywordOf({ definition, environment }: ClassValue, name: string, evaluator: Evaluator): Value | undefined {
  const keyword = definition.keywords.find((each) => writtenKey(each) === name);
  return keyword && evaluator.evaluate(keyword.value, environment);
}

/** A setting from `model_config`, an inner `Config` class or the class's own keywords. */
export function configOf(owner: ClassValue, setting: string, evaluator: Evaluator): Value | undefined {
  for (const ancestor of evaluator.ancestry(owner)) {
    if (ancestor.kind !== "class") continue;
    const keyword = keywordOf(ancestor, setting, evaluator);
    if (keyword) return keyword;
    const config = evaluator.attribute(ancestor, "model_config") ?? evaluator.attribute(ancestor, "Config");
    const record = config?.kind === "call" ? config.keywords : config;
    const value = record?.kind === "class" ? evaluator.attribute(record, setting) : entriesOf(record).get(setting);
    if (value) return value;
  }
  return undefined;
}
