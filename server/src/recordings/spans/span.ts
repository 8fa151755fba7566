// OpenTelemetry spans, as OTLP's JSON writes them or as an SDK's console or file exporter does.
import { isObject } from "../../../../shared/src/objects";
import { parseContainer } from "../json/scan";
import { asList, asObject, asPositive, asText, asTime, objectsIn, valueAt, type JsonObject } from "../json/values";

export interface Span {
  id?: string;
  trace?: string;
  parent?: string;
  /** In milliseconds since 1970. */
  start?: number;
  failed: boolean;
  /** By dotted name. Those of its events are among them, since some libraries put the messages there. */
  attributes: JsonObject;
}

export function spansIn(record: JsonObject): Span[] {
  const resources = objectsIn(record.resourceSpans ?? record.resource_spans ?? record.batches);
  const scopes = resources.flatMap((resource) => objectsIn(resource.scopeSpans ?? resource.scope_spans));
  const nested = [...scopes.flatMap(({ spans }) => objectsIn(spans)), ...objectsIn(record.spans ?? record.data)];
  return (nested.length > 0 ? nested : [record]).filter(({ attributes }) => attributes).map(spanOf);
}

/** An attribute that holds a list or an object, which most exporters write as a string of JSON. */
export function structured(value: unknown): unknown {
  return typeof value === "string" ? (parseContainer(value) ?? value) : value;
}

function spanOf(span: JsonObject): Span {
  const context = { ...span, ...asObject(span.context ?? span._spanContext ?? span.spanContext) };
  const status = valueAt(span, "status", "code") ?? valueAt(span, "status", "status_code") ?? span.status_code;
  const sources = [...objectsIn(span.events), span].map(({ attributes }) => attributesOf(attributes));
  return {
    id: asText(context.spanId ?? context.span_id ?? span.id),
    trace: asText(context.traceId ?? context.trace_id),
    parent: asText(
      span.parentSpanId ??
        span.parent_span_id ??
        span.parent_id ??
        span.parentId ??
        valueAt(span, "parentSpanContext", "spanId"),
    ),
    start: millisecondsOf(
      span.startTimeUnixNano ?? span.start_time_unix_nano ?? span.start_time ?? span.startTime ?? span.timestamp,
    ),
    failed: status === 2 || /ERROR$/i.test(asText(status) ?? ""),
    attributes: Object.fromEntries(sources.flatMap((source) => Object.entries(source).map(withCount))),
  };
}

/** Some exporters write every attribute as a string. */
function withCount([name, value]: [string, unknown]): [string, unknown] {
  return [name, /usage|token_count/.test(name) && /^\d+$/.test(asText(value) ?? "") ? Number(value) : value];
}

function attributesOf(attributes: unknown): JsonObject {
  if (!Array.isArray(attributes)) return asObject(structured(attributes));
  return Object.fromEntries(objectsIn(attributes).map(({ key, value }) => [asText(key) ?? "", decoded(value)]));
}

/** OTLP wraps each value in an object that names its type, and may write an integer as a string. */
function decoded(value: unknown): unknown {
  if (!isObject(value)) return value;
  const [type = "", inner] = Object.entries(value)[0] ?? [];
  if (/^(?:int|double)/.test(type)) return numberIn(inner);
  if (type.startsWith("array")) return asList(valueAt(inner, "values")).map(decoded);
  return type.startsWith("kvlist") ? attributesOf(valueAt(inner, "values")) : inner;
}

function numberIn(value: unknown): number {
  return typeof value === "number" ? value : Number(asText(value));
}

const LATEST_MILLISECONDS = 1e13;

/** An ISO date, seconds and nanoseconds, or a count since 1970 in milliseconds or any finer unit. */
function millisecondsOf(time: unknown): number | undefined {
  if (Array.isArray(time)) return asPositive(numberIn(time[0]) * 1e3 + numberIn(time[1]) / 1e6);
  let count = asPositive(numberIn(time)) ?? asTime(time);
  while (count && count > LATEST_MILLISECONDS) count /= 1000;
  return count;
}
