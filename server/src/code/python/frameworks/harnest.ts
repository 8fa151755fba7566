import { settingAt } from "../../../../../shared/src/settingsTree";
import type { SourceReader } from "../../../text/sourceText";
import { parseYaml } from "../../../text/yaml";
import { childPath } from "../../../files/paths";
import { foldersAbove } from "../../source/modules";
import type { PythonFramework } from "../framework";
import { googleAdk } from "./googleAdk";
import { langChain } from "./langchain";

const BARE_DECORATOR = { declarer: "tool", args: [], options: new Map(), textOf: () => undefined };

/** It builds no schema itself, but hands the function to the framework that the agent's config.yaml names. */
export const harnest: PythonFramework = {
  name: "Harnest",
  modules: /^harnest\b/,
  declarers: ["tool", "client_tool"],
  toolLists: { Agent: undefined },
  agents: { makers: { Agent: ["name", "model", "instruction"] }, prompt: ["instruction"] },
  isUnverified: true,
  helpTool: {
    decorator: { module: "harnest.agent", name: "tool" },
    // It refuses to build an agent whose tools/ holds any folder without a leading underscore.
    folder: "_tool_help",
    registration: "Harnest attaches it by its place in tools/. In advanced mode, add it to the tools in agent.py.",
  },

  readsFile(path, reader) {
    const folder = findAgent(path, reader)?.folder;
    return folder === undefined || !/^\/(lib|models|tasks)\/|\/tools\/_[^/]*$/.test(path.slice(folder.length));
  },

  describe(declaration) {
    const { gaps, textOf, docstring, path, reader } = declaration;
    const explicit = textOf("description");
    const name = findAgent(path, reader)?.framework;
    if (name !== "adk" && name !== "langgraph") gaps.add("the framework, which no config.yaml above this file names");
    const framework = name === "langgraph" ? langChain : googleAdk;
    const sent = framework.describe({ ...declaration, ...BARE_DECORATOR, docstring: explicit ?? docstring });
    return explicit ? { ...sent, description: { ...explicit, text: sent.description as string } } : sent;
  },
};

function findAgent(path: string, reader: SourceReader): { folder: string; framework: string } | undefined {
  for (const folder of foldersAbove(path)) {
    const config = reader.read(childPath(folder, "config.yaml"));
    const name = config && settingAt(parseYaml(config.text).value, ["spec", "framework", "name"]);
    if (typeof name === "string") return { folder, framework: name.toLowerCase() };
  }
  return undefined;
}
