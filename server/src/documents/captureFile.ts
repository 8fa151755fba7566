// The files that `capture` writes. docs/json.md describes the format.
import type { JSONPath } from "jsonc-parser";
import * as z from "zod";
import { remembered } from "../remembered";
import { parseValues } from "../text/dataFiles";
import { spanAt } from "../text/dataSpans";
import { oncePerVersion } from "../text/sourceText";
import type { Problem } from "../text/yaml";
import { childPath, dirname, nameOf } from "../files/paths";

export const CAPTURE_FOLDER = ".context-budget";
export const CAPTURE_VERSION = 1;

const schemaOf = remembered((zod: typeof z) => {
  const json = zod.record(zod.string(), zod.unknown());
  const digests = zod.record(zod.string(), zod.string()).default({});
  const descriptor = { name: zod.string().min(1), description: zod.string().optional(), parameters: json };
  const common = { version: zod.literal(CAPTURE_VERSION), sources: digests };
  const request = zod.strictObject({
    model: zod.string().optional(),
    system: zod.string(),
    tools: zod.array(zod.strictObject({ ...descriptor, deferred: zod.boolean().optional() })),
    provider_tools: zod.array(zod.string()).optional(),
    output_schema: json.optional(),
  });
  return zod.discriminatedUnion("kind", [
    zod.strictObject({
      ...common,
      kind: zod.literal("command"),
      origin: zod.string().optional(),
      requests: zod.array(request).min(1),
    }),
    zod.strictObject({
      ...common,
      kind: zod.literal("mcp"),
      configurations: digests,
      instructions: zod.string().optional(),
      resources: zod.boolean().optional(),
      first_page: zod.int().min(0).optional(),
      tools: zod.array(zod.strictObject({ ...descriptor, meta: zod.record(zod.string(), zod.boolean()).optional() })),
    }),
  ]);
});

export type Capture = z.infer<ReturnType<typeof schemaOf>>;
export type CommandCapture = Extract<Capture, { kind: "command" }>;
export type CapturedRequest = CommandCapture["requests"][number];
export type ServerCapture = Extract<Capture, { kind: "mcp" }>;
export type ServerTool = ServerCapture["tools"][number];
/** What a server tells its client. */
export type ServerOffer = Pick<ServerCapture, "instructions" | "resources" | "first_page" | "tools">;

export function isCapturePath(path: string): boolean {
  return path.endsWith(".json") && nameOf(dirname(path)) === CAPTURE_FOLDER;
}

/** A server may be named `io.github/tickets`, so what some file system refuses is escaped. */
export function capturePath(root: string, name: string): string {
  const stem = name.replace(/[^\p{L}\p{N}_@. -]|^\./gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  return childPath(root, `${CAPTURE_FOLDER}/${stem}.json`);
}

export function captureName(path: string): string {
  return nameOf(path).replace(/\.json$/, "");
}

export type ParsedCapture = { capture: Capture; problem?: undefined } | { capture?: undefined; problem: Problem };

export const parseCapture = oncePerVersion((source): ParsedCapture => {
  const { values, problem } = parseValues(source);
  if (problem) return { problem: { ...problem, message: `it is not valid JSON (${problem.message})` } };
  const faultAt = (path: JSONPath, message: string): ParsedCapture => ({
    problem: { message, span: spanAt(source, path) },
  });
  if (typeof values.version === "number" && values.version > CAPTURE_VERSION) {
    return faultAt(["version"], `it has version ${values.version} of the format, which needs a newer Context Budget`);
  }
  if (values.version === undefined) return faultAt([], "it has no version, so it is not a capture");
  const { data, error } = schemaOf(z).safeParse(values, { reportInput: true });
  if (data) return { capture: data };
  const issue = error.issues[0]!;
  const path = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])] as JSONPath;
  return faultAt(path, `${path.join(".")} ${faultOf(issue)}`);
});

function faultOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "unrecognized_keys") return "is not a key of a capture";
  if (issue.code === "invalid_union") return 'must be "command" or "mcp"';
  if (issue.code === "too_small") return "is empty";
  return issue.input === undefined ? "is missing" : `is wrong (${issue.message.replace(/^Invalid \w+: /, "")})`;
}
