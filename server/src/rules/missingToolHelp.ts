import { toolHelpUnder, toolsDeclaredIn } from "../inventory/tools";
import { rootOf } from "../workspace/search";
import type { Rule } from "./rule";

export const missingToolHelp: Rule = {
  id: "missing-tool-help",
  summary: "The workspace has a tool_help tool, and a docstring of several paragraphs does not point to it.",
  *check({ workspace, path }) {
    for (const { tool } of toolsDeclaredIn(workspace, path)) {
      const { docstring, name, source } = tool;
      if (!docstring?.isSent || name === "tool_help" || !/\n\s*\n/.test(docstring.text)) continue;
      if (docstring.text.includes("tool_help") || !toolHelpUnder(workspace, rootOf(workspace, path)).isTool) continue;
      yield {
        source,
        span: docstring.span,
        severity: "hint",
        message:
          `The docstring of ${name} has several paragraphs and does not point to tool_help. With ` +
          `"Full usage: tool_help('${name}')." the model can fetch the detail when it needs it.`,
      };
    }
  },
};
