import { helpFileOf } from "../code/python/frameworks";
import type { Tool } from "../code/tool";
import { dirname, resolve } from "../files/paths";
import { toolHelpUnder, toolsDeclaredIn } from "../inventory/agents/tools";
import { filesUnder, rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import type { Report, Rule } from "./rule";

export const missingToolHelp: Rule = {
  id: "missing-tool-help",
  summary:
    "The workspace has a tool_help tool, and a docstring of several paragraphs does not point to it, or points to no file.",
  *check({ workspace, path }) {
    for (const { tool } of toolsDeclaredIn(workspace, path)) {
      const { docstring, name, source } = tool;
      yield* pointersToNothing(workspace, tool);
      if (!docstring?.isSent || name === "tool_help" || !/\n\s*\n/.test(docstring.text)) continue;
      if (docstring.text.includes("tool_help") || !toolHelpUnder(workspace, rootOf(workspace, path)).isTool) continue;
      yield {
        source,
        span: docstring.span,
        subject: name,
        severity: "hint",
        message:
          `The docstring of ${name} has several paragraphs and does not point to tool_help. With ` +
          `"Full usage: tool_help('${name}')." the model can fetch the detail when it needs it.`,
      };
    }
  },
};

/** A `tool_help` that reads no files returns the docstring itself, so there a pointer needs none. */
function* pointersToNothing(workspace: Workspace, { docstring, name, framework, source }: Tool): Generator<Report> {
  const pointer = ["'", '"']
    .map((quote) => `tool_help(${quote}${name}${quote})`)
    .find((text) => docstring?.text.includes(text));
  const file = helpFileOf(framework, name);
  if (!docstring?.isSent || !pointer || workspace.exists(resolve(dirname(source.path), file))) return;
  const root = rootOf(workspace, source.path);
  if (!toolHelpUnder(workspace, root).readsHelpFiles) return;
  if (filesUnder(workspace, root).some((path) => path.endsWith(`/${name}.md`))) return;
  const start = docstring.span.start + Math.max(0, source.slice(docstring.span).indexOf(pointer));
  yield {
    source,
    span: { start, end: start + pointer.length },
    subject: pointer,
    severity: "warning",
    message: `${pointer} leads nowhere, as ${file} does not exist. Restore that file, or remove the pointer.`,
  };
}
