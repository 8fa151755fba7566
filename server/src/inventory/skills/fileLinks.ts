import { instructionsAt } from "../instructions/instructions";
import { declaredReferences, linkedReferences } from "./references";
import { toolsWrittenIn } from "../agents/tools";
import { helpFileOf } from "../../code/python/frameworks";
import { stemOf } from "../../documents/skill";
import type { SourceText, Span } from "../../text/sourceText";
import { dirname, resolve } from "../../files/paths";
import type { Workspace } from "../../project/workspace";

interface Link {
  span: Span;
  path: string;
}

const POINTER = /\b(tool_help|get_static_context)\(\\?["']([^"'\\\n]{1,200})\\?["']\)/g;

/** The places in a file that name another file, which exists. */
export function linksIn(workspace: Workspace, source: SourceText): Link[] {
  const { path } = source;
  const imports = instructionsAt(workspace, path).flatMap((each) => each.imports);
  const links = [
    ...declaredReferences(workspace, path),
    ...linkedReferences(workspace, path),
    ...imports.filter((each) => each.source === source),
    ...pointersIn(workspace, source),
  ].filter((link) => workspace.kindOf(link.path) === "file");
  return [...new Map(links.map((link) => [link.span.start, link])).values()];
}

/** `tool_help('name')` leads to the help file, and `get_static_context('stem')` to the reference. */
function pointersIn(workspace: Workspace, source: SourceText): Link[] {
  return [...source.text.matchAll(POINTER)].flatMap(({ 0: pointer, 1: kind, 2: name, index }) => {
    const path =
      kind === "tool_help"
        ? helpPathOf(workspace, source.path, name!)
        : declaredReferences(workspace, source.path).find((each) => stemOf(each.path) === name)?.path;
    return path ? [{ span: { start: index, end: index + pointer.length }, path }] : [];
  });
}

/** A pointer may name a tool of another module. That one is taken to use this module's framework. */
function helpPathOf(workspace: Workspace, path: string, toolName: string): string | undefined {
  const tools = toolsWrittenIn(workspace, path);
  const item = tools.find(({ name }) => name === toolName) ?? tools[0];
  return item && resolve(dirname(path), helpFileOf(item.tool.framework, toolName));
}
