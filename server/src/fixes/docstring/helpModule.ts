import type { HelpToolRecipe } from "../../code/python/framework";
import { helpToolRecipeOf } from "../../code/python/frameworks";
import type { Tool } from "../../code/tool";
import { InputError } from "../../errors";
import { dirname, relative, resolve } from "../../files/paths";
import type { FileWrite } from "../change";

export interface HelpModuleOptions {
  /** The workspace's folder. The module finds the help files anywhere below it, later ones too. */
  root: string;
  exists(path: string): boolean;
  /** The workspace has a `tool_help` already, which does not read the help files. The new one is then no tool. */
  hasOwnToolHelp?: boolean;
}

export interface HelpModule {
  write: FileWrite;
  /** How to put it to use. */
  note: string;
}

/** A module beside the tool's source, with a `tool_help` function for the tool's framework. */
export function helpModule(tool: Tool, options: HelpModuleOptions): HelpModule {
  const folder = dirname(tool.source.path);
  const isFree = (name: string): boolean =>
    ![`${name}.py`, `${name}/__init__.py`].some((file) => options.exists(resolve(folder, file)));
  const name = ["tool_help", "tool_help_files"].find(isFree);
  if (!name)
    throw new InputError(
      "Both tool_help.py and tool_help_files.py exist already, so there is no place for the help tool.",
    );

  const recipe = helpToolRecipeOf(tool.framework);
  const path = resolve(folder, `${name}.py`);
  const below = relative(options.root, folder).split("/").filter(Boolean);
  const use = options.hasOwnToolHelp
    ? "Your own `tool_help` does not read the help files. Have it return `read_help(name)` from this module, where that is not None."
    : recipe.registration;
  const steps = [use, "Ship the tool_help folders with your code."].filter(Boolean);
  const place = below.includes("..") ? [] : below;
  const text = moduleText(options.hasOwnToolHelp ? { registration: "" } : recipe, place, steps);
  return { write: { path, text }, note: `${relative(options.root, path)} serves the help files. ${steps.join(" ")}` };
}

const SUMMARY = "Return the full usage of the tool with this name.";

function moduleText({ decorator, needsArgs }: HelpToolRecipe, place: string[], steps: string[]): string {
  const docstring = needsArgs ? `${SUMMARY}\n\n    Args:\n        name: The tool's name.\n    ` : SUMMARY;
  return `"""Serves the full usage of tools whose docstrings were shortened, from tool_help/<name>.md."""

# For the pointers in those docstrings to work:
${steps.map((step) => `# - ${step}`).join("\n")}

import os
from pathlib import Path
from typing import Dict, Optional
${decorator ? `\nfrom ${decorator.module} import ${decorator.name}\n` : ""}
# This module's folder within the project. Where it is deployed to another place, only its own folder is searched.
_PLACE = [${place.map((part) => JSON.stringify(part)).join(", ")}]
_HERE = Path(__file__).resolve().parent
_ROOT = _HERE.parents[len(_PLACE) - 1] if _PLACE and list(_HERE.parts[-len(_PLACE) :]) == _PLACE else _HERE
_SKIPPED = {".git", "__pycache__", "node_modules", "site-packages"}


def _help_files() -> Dict[str, Path]:
    """Every help file by its tool's name. Of two with one name, the one beside this module wins."""
    found: Dict[str, Path] = {}
    for folder, subfolders, files in os.walk(_ROOT):
        is_environment = "pyvenv.cfg" in files and Path(folder) != _ROOT
        subfolders[:] = [] if is_environment else sorted(set(subfolders) - _SKIPPED)
        if Path(folder).name not in ("tool_help", "_tool_help"):
            continue
        for path in (Path(folder, file) for file in files if file.endswith(".md")):
            if not path.is_symlink() and (path.stem not in found or path.parent.parent == _HERE):
                found[path.stem] = path
    return found


def read_help(name: str) -> Optional[str]:
    """The help for a tool, or None. The name is only looked up, and never becomes part of a path."""
    path = _help_files().get(name)
    return path.read_text(encoding="utf-8-sig") if path else None


${decorator ? `@${decorator.name}\n` : ""}def tool_help(name: str) -> str:
    """${docstring}"""
    return read_help(name) or "No help by that name. There is help for: " + ", ".join(sorted(_help_files()))
`;
}
