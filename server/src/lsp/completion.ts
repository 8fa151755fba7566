import { CompletionItemKind, type CompletionItem } from "vscode-languageserver";
import { dirname, resolve, type SourceText, type Span, type Workspace } from "../api/files";
import {
  jsonSchemaOf,
  keyPathAt,
  schemaFor,
  schemasAt,
  skillAt,
  type ContextMode,
  type JsonSchema,
} from "../api/settingsFiles";
import { holds, rangeOf } from "./locations";
import type { Session } from "./session";

const MODE_MEANINGS: Record<ContextMode, string> = {
  always: "Every file is added to every prompt.",
  on_intent: "The files are added when the first turn matches the agent's keywords.",
  lazy: "Only their names are listed. The model calls get_static_context for the one it needs.",
};

const FRONTMATTER_SCHEMA: JsonSchema = {
  properties: {
    static_context: { description: "Reference files, each relative to this one." },
    static_context_mode: {
      description: "When the static_context files load. One value for the whole list.",
      anyOf: Object.entries(MODE_MEANINGS).map(([mode, description]) => ({ enum: [mode], description })),
    },
  },
};

/** Stands in for the word being typed, so that the parser says where in the document it is. */
const CURSOR = "cursor";

export function registerCompletion(session: Session): void {
  session.capabilities.completionProvider = { triggerCharacters: ["/"] };
  session.connection.onCompletion(({ textDocument, position }) =>
    session.answer(textDocument.uri, (source) => complete(session.workspace, source, source.offsetAt(position))),
  );
}

function complete(workspace: Workspace, source: SourceText, offset: number): CompletionItem[] {
  const settings = /\.ya?ml$/i.test(source.path) ? schemaFor(source.path) : undefined;
  const yaml = settings ? source.whole : skillAt(workspace, source.path)?.yaml;
  if (!yaml || !holds(yaml, offset)) return [];

  const line = source.lineAround(offset);
  const before = source.text.slice(Math.max(line.start, offset - 500), offset);
  const word: Span = { start: offset - /[^\s:/,[{"']*$/.exec(before)![0].length, end: offset };
  const startsLine = source.text.slice(line.start, word.start).trim() === "";
  const hasColon = /^[\w-]*:/.test(source.text.slice(offset, line.end));
  const head = source.text.slice(yaml.start, word.start) + CURSOR;
  const tail = (startsLine && !hasColon ? ": " : "") + source.text.slice(offset, yaml.end);
  const found = keyPathAt(head + tail, head.length - 1);
  if (!found) return [];

  const schema = settings ? jsonSchemaOf(settings) : FRONTMATTER_SCHEMA;
  const isPath = !found.isKey && (settings ? found.path.at(-1) === "strategies" : found.path[0] === "static_context");
  const items = isPath
    ? filesIn(workspace, resolve(dirname(source.path), /[^\s:,[{"']*\/(?=[^/\s]*$)/.exec(before)?.[0] ?? "."), source)
    : found.isKey
      ? keysOf(schemasAt(schema, found.path.slice(0, -1)), found.siblings, hasColon ? "" : ": ")
      : valuesOf(schemasAt(schema, found.path), typeof found.path.at(-1) === "number");
  const range = rangeOf(source, word);
  return items.map(({ insertText, ...item }) => ({ ...item, textEdit: { range, newText: insertText ?? item.label } }));
}

function keysOf(schemas: readonly JsonSchema[], present: readonly string[], suffix: string): CompletionItem[] {
  return schemas
    .flatMap(({ properties }) => Object.entries(properties ?? {}))
    .filter(([key]) => !present.includes(key))
    .map(([key, schema]) => ({
      label: key,
      kind: CompletionItemKind.Property,
      insertText: key + suffix,
      documentation: schemasAt(schema as JsonSchema, []).find((each) => each.description)?.description,
    }));
}

/** A list's new item may be the first key of a mapping. */
function valuesOf(schemas: readonly JsonSchema[], isListItem: boolean): CompletionItem[] {
  const values = schemas.flatMap(({ enum: choices, type, description }) =>
    (choices ?? (type === "boolean" ? [true, false] : [])).map((choice) => ({
      label: String(choice),
      kind: CompletionItemKind.EnumMember,
      documentation: description,
    })),
  );
  return [...values, ...(isListItem ? keysOf(schemas, [], ": ") : [])];
}

function filesIn(workspace: Workspace, folder: string, source: SourceText): CompletionItem[] {
  return workspace
    .entriesOf(folder)
    .filter(({ name, path }) => !name.startsWith(".") && path !== source.path)
    .map(({ name, kind }) =>
      kind === "folder"
        ? { label: `${name}/`, kind: CompletionItemKind.Folder }
        : { label: name, kind: CompletionItemKind.File },
    );
}
