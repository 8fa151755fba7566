import type { Value } from "../source/values";

const NAMING_KEYS = ["model", "model_name", "modelName", "model_id", "modelId", "default"];
/** Neither an environment variable, nor an address, nor a provider's bare name. */
const MODEL_NAME = /^(?!https?:)(?=.*[a-z])(?=.*(?:\d|sonnet|opus|haiku))[\w./:@-]+$/;
const MAX_NESTING = 6;

/** The name in `"gpt-5"`, `ChatAnthropic(model=…).bind_tools(…)`, `openai(…)` or `os.getenv("MODEL", …)`. */
export function modelNameIn(value: Value | undefined, depth = MAX_NESTING): string | undefined {
  if (!value || depth === 0) return undefined;
  // A default that the environment may replace is still the best that the source tells.
  if (value.kind === "text") return MODEL_NAME.test(value.text) ? value.text : undefined;
  return placesIn(value)
    .map((inner) => modelNameIn(inner, depth - 1))
    .find(Boolean);
}

function placesIn(value: Value): (Value | undefined)[] {
  if (value.kind === "record") return NAMING_KEYS.map((key) => value.entries.get(key));
  if (value.kind === "call") return [value.keywords, value.callee, ...value.args.slice(0, 2)];
  if (value.kind === "instance") return [value.made];
  return value.kind === "member" ? [value.object] : [];
}
