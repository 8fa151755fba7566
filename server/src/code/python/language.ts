import { dirname, resolve } from "../../files/paths";
import { importRoots, readFirst } from "../source/modules";
import { emptyProgram, type Language } from "../source/program";
import { recoverDecoratedFunctions } from "./halfTyped";
import { parsePython } from "./parse";
import { StatementReader } from "./statements";

/** Never looked for in the workspace. `agents` and `mcp` are also common names for a user's own folders. */
export const LIBRARIES = new RegExp(
  "^(?:" +
    [
      "typing(?:_extensions)?|collections|dataclasses|datetime|decimal|enum|functools|inspect|ipaddress|os|pathlib|re",
      "sys|textwrap|uuid|annotated_types|pydantic(?:_ai|_core)?|langchain\\w*|langgraph|fastmcp|anthropic|smolagents",
      "strands|crewai|google\\.adk|harnest(?!\\.(?:lib|models)\\b)|mcp\\.(?:server|types)",
      "agents\\.(?:Agent|handoff|function_tool|decorators|tool|tool_context|run_context|RunContextWrapper|FunctionTool)",
    ].join("|") +
    ")(?:\\.|$)",
);

export const PYTHON: Language = {
  readProgram(source) {
    const program = emptyProgram(source);
    const { root, hasError } = parsePython(source.text);
    new StatementReader(program).readStatement(root);
    if (hasError) recoverDecoratedFunctions(program, root);
    return program;
  },

  findModule(specifier, importer, reader) {
    if (LIBRARIES.test(specifier) || specifier === "agents" || specifier === "mcp") return undefined;
    const dots = /^\.*/.exec(specifier)![0].length;
    // Harnest serves an agent's lib/ and models/ folders under its own name.
    const path = specifier
      .slice(dots)
      .replace(/^harnest\./, "")
      .replaceAll(".", "/");
    const roots = dots > 0 ? [resolve(dirname(importer), "../".repeat(dots - 1))] : importRoots(importer);
    const files = roots.flatMap((root) => [
      resolve(root, path, "__init__.py"),
      ...(path ? [resolve(root, `${path}.py`)] : []),
    ]);
    return readFirst(dots > 0 ? files : files.filter((file) => file !== importer), reader);
  },

  submodule: (specifier, name) => (specifier.endsWith(".") ? specifier + name : `${specifier}.${name}`),
};
