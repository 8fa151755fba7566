import { countLines } from "../../text/counting";
import type { SourceReader, SourceText } from "../../text/sourceText";
import { Evaluator } from "../source/evaluator";
import { Gaps } from "../source/gaps";
import { cleanDoc, trimBlankLines } from "../source/indentation";
import { descriptionLocator } from "../source/locate";
import { spanOf, type Definition } from "../source/program";
import { asText, originAt } from "../source/values";
import { isForAppAlone, type Tool } from "../tool";
import { readField } from "./fields";
import type { Declaration } from "./framework";
import { PYTHON } from "./language";
import { PydanticSchemas } from "./pydantic";
import { RegistrationFinder, type Registration } from "./registrations";
import { unsentText } from "./unsentText";
import { reaches } from "./versions";

export function readPythonTools(source: SourceText, reader: SourceReader): Tool[] {
  const evaluator = new Evaluator(PYTHON, reader);
  const byDefinition = new Map<Definition, Tool[]>();
  const tools: Tool[] = [];
  for (const registration of new RegistrationFinder(evaluator.programOf(source), evaluator).findAll()) {
    if (registration.framework.readsFile?.(source.path, reader) === false || isForAppAlone(registration.options))
      continue;
    const definition = registration.class ?? registration.function?.definition;
    const earlier = (definition && byDefinition.get(definition)) ?? [];
    // A function's first tool stands at its `def`. One under another name stands where it is registered.
    const tool = toolOf(registration, earlier.length === 0 ? definition : undefined, source, evaluator);
    const same = earlier.find(({ name }) => name === tool.name);
    same?.origins.push(...tool.origins);
    same?.owner.push(...tool.owner);
    if (same) continue;
    if (definition) byDefinition.set(definition, [...earlier, tool]);
    tools.push(tool);
  }
  return tools;
}

function toolOf(
  registration: Registration,
  home: Definition | undefined,
  file: SourceText,
  evaluator: Evaluator,
): Tool {
  const { framework, declarer, function: target, agent, args, options, unknownOptions, span } = registration;
  const gaps = new Gaps();
  const definition = target?.definition;
  const written = registration.class ? undefined : definition?.docstring;
  const docstring = written && target && asText(evaluator.evaluate(written, target.environment));
  const variables = definition?.parameters.slice(Number(definition.takesSelf)) ?? [];
  const functionName = (registration.class ?? definition)?.name ?? declarer;
  const textOf: Declaration["textOf"] = (keyword, position = -1) => gaps.text(options.get(keyword) ?? args[position]);
  const sent = framework.describe({
    ...registration,
    functionName,
    docstring,
    parameters: variables.map((variable) => readField(variable, target!.environment, evaluator)),
    textOf,
    nameBy: (keyword, position) => textOf(keyword, position)?.text || functionName,
    schemas: new PydanticSchemas(evaluator, gaps),
    gaps,
    path: file.path,
    reader: evaluator.reader,
    reaches: (name, release) => reaches(name, release, file, evaluator.reader),
  });
  const { name, description: described, parameters, strict, releases, rejection } = sent;
  const [description, explicit] = typeof described === "object" ? [described.text, described] : [described];
  if (unknownOptions) gaps.addValue("the options in", unknownOptions);
  if (definition?.isBroken) gaps.add("the parameters, which do not parse");
  if (!definition && !agent && declarer !== "Tool" && !options.has("args_schema"))
    gaps.add("the function's parameters");
  if (framework.isUnverified) gaps.add(`the exact form in which ${framework.name} sends it`);

  const source = home?.scope.source ?? file;
  const text = trimBlankLines(cleanDoc(docstring?.text ?? ""));
  const descriptor = { name, ...(description !== undefined && { description }), parameters, ...(strict && { strict }) };
  const dropped = home && written && !explicit && unsentText(text, descriptor);
  const unsent = dropped
    ? { lines: dropped.lines, offset: descriptionLocator(text, docstring, source)(dropped.index) ?? written.start }
    : undefined;
  return {
    name,
    framework: framework.name,
    releases,
    isAgent: agent !== undefined,
    overMcp: framework.overMcp ?? false,
    source,
    span: home?.span ?? span,
    offset: home?.offset ?? span.start,
    nameSpan: home?.nameSpan ?? source.firstLineOf(span),
    docstring: home &&
      written && { span: spanOf(written), text, lines: countLines(text), isSent: !explicit, unsent, rejection },
    descriptor,
    unresolved: gaps.phrases,
    origins: [...(registration.origins ?? []), ...(home ? [originAt(source, home.span)] : [])],
    owner: [...(registration.owner ?? [])],
    registeredIn: source === file ? undefined : file.path,
    locateInDescription: descriptionLocator(description ?? "", explicit ?? docstring, source),
  };
}
