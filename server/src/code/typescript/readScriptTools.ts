import { getOrMake } from "../../../../shared/src/collections";
import type { SourceReader, SourceText, Span } from "../../text/sourceText";
import { nameOf } from "../../files/paths";
import { Evaluator } from "../source/evaluator";
import { Gaps } from "../source/gaps";
import { descriptionLocator } from "../source/locate";
import { spanOfLiteral } from "../source/stringLiteral";
import { entriesOf, type Text, type Value } from "../source/values";
import { isForAppAlone, UNKNOWN_FRAMEWORK, type Tool } from "../tool";
import { InputSchemas } from "./inputSchemas";
import { TYPESCRIPT } from "./language";
import { RegistrationFinder, type Registration } from "./registrations";

export function readScriptTools(source: SourceText, reader: SourceReader): Tool[] {
  const evaluator = new Evaluator(TYPESCRIPT, reader);
  const registrations = new RegistrationFinder(evaluator.programOf(source), evaluator).findAll();
  const found = registrations.flatMap((registration) => {
    const { args, standalone } = registration;
    if (args.some((each) => isForAppAlone(entriesOf(each)))) return [];
    // What a function of the user's registers whoever calls it is found in that function's own file.
    if (standalone && toolOf({ ...registration, args: standalone }, source, evaluator)) return [];
    return toolOf(registration, source, evaluator) ?? [];
  });
  const known = found.filter(({ framework }) => framework !== UNKNOWN_FRAMEWORK);
  const [names, offsets] = [new Set(known.map(({ name }) => name)), new Set(known.map(({ offset }) => offset))];
  const byOffset = new Map<number, Map<string, Tool>>();
  for (const tool of found) {
    if (tool.framework === UNKNOWN_FRAMEWORK && (names.has(tool.name) || offsets.has(tool.offset))) continue;
    getOrMake(byOffset, tool.offset, () => new Map()).set(tool.name, tool);
  }
  // One call in a loop or a factory makes several tools. Each of them stands where it is named.
  return [...byOffset.values()].flatMap((made) =>
    [...made.values()].map((tool) =>
      made.size > 1 ? { ...tool, offset: tool.nameSpan.start, span: tool.nameSpan } : tool,
    ),
  );
}

function toolOf(registration: Registration, source: SourceText, evaluator: Evaluator): Tool | undefined {
  const { framework, args, span, key, origins = [], owner = [] } = registration;
  const gaps = new Gaps();
  const described = framework.describe({
    ...registration,
    optionsAt: (index) => optionsIn(args[index], gaps),
    schemas: new InputSchemas(evaluator, gaps, source.path),
    gaps,
  });
  const written = gaps.text(described.name);
  const known = framework.isNamedByKey ? key?.name : written?.text;
  if (!known) gaps.add("its name");
  const name = known || (key?.name ?? nameOf(source.path).replace(/\.\w+$/, ""));
  const description = gaps.text(described.description);
  // A wrapper that only passes its arguments on to the framework is not a tool itself.
  if (!known && !description?.text) return undefined;
  return {
    name,
    framework: framework.name,
    overMcp: framework.overMcp ?? false,
    source,
    span,
    offset: span.start,
    nameSpan: (framework.isNamedByKey ? key?.span : spanOfText(written, source)) ?? source.firstLineOf(span),
    descriptor: { name, ...(description && { description: description.text }), parameters: described.parameters },
    dropsArguments: described.dropsArguments,
    unresolved: gaps.phrases,
    origins,
    owner,
    locateInDescription: descriptionLocator(description?.text ?? "", description, source),
  };
}

function optionsIn(options: Value | undefined, gaps: Gaps): Map<string, Value> {
  const unknown = options?.kind === "record" ? options.rest[0]?.value : options;
  if (unknown) gaps.addValue("the options in", unknown);
  return entriesOf(options);
}

/** Where the last part of a text is written, if that is in this file. */
function spanOfText(text: Text | undefined, source: SourceText): Span | undefined {
  const piece = text?.pieces.findLast(({ literal }) => literal.text);
  return piece?.source === source ? spanOfLiteral(piece.literal) : undefined;
}
