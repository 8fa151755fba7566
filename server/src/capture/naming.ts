// Which file a capture goes to. It replaces an earlier capture of the same source, and no other file.
import { isToolLanguage } from "../code/readTools";
import { capturePath, type Capture } from "../documents/captureFile";
import { InputError } from "../errors";
import { dirname, nameOf, relative, resolve } from "../files/paths";
import { captureAt, captureProblemAt, digestOf } from "../inventory/servers/captures";
import type { Workspace } from "../project/workspace";
import { maskedWords } from "../text/secrets";
import { isSource } from "./sources";

const UNNAMED = "command ";

export interface Command {
  root: string;
  folder: string;
  words: readonly string[];
  /** The files that its words name. */
  files: readonly string[];
}

/** What tells one command from another: the project's files that it names, or else a digest of it. */
export function originOf({ root, folder, words, files }: Command): string {
  const own = files.filter((path) => isSource(root, path)).map((path) => relative(root, path));
  const line = [relative(root, folder), nameOf(words[0]!), ...maskedWords(words.slice(1))];
  return own.some(isToolLanguage) ? own.join(" ") : UNNAMED + digestOf(JSON.stringify(line));
}

/** Without a name it is the script's, or a longer one where another command has that. */
export function pathForCommand(workspace: Workspace, command: Command, name?: string): string {
  const { root, files } = command;
  const origin = originOf(command);
  const holder = (path: string): string | undefined => {
    const capture = captureAt(workspace, path)?.capture;
    // The first release kept no origin, and no source but those that the command named.
    return capture?.kind === "command"
      ? (capture.origin ?? (Object.keys(capture.sources).join(" ") || UNNAMED))
      : undefined;
  };
  if (name === "") throw new InputError("The name of a capture cannot be empty.");
  const script = files.find(isToolLanguage) ?? files.find((path) => isSource(root, path));
  const stem = (script ? relative(root, script) : "agent").replace(/(?<=[^/])\.\w+$/, "").replace(/^(?:\.\.\/)+/, "");
  const names = name
    ? [name]
    : [nameOf(stem), stem.replaceAll("/", "-"), `${nameOf(stem)}-${digestOf(origin).slice(0, 6)}`];
  const paths = names.map((each) => capturePath(root, each));
  const path = paths.find((each) => holder(each) === origin) ?? paths.find((each) => !holder(each)) ?? paths[0]!;
  const other = holder(path) ?? origin;
  // With no script to go by, the user's name for them says that they are the same.
  const mayBeSame = other === UNNAMED || [other, origin].every((each) => each.startsWith(UNNAMED));
  if (other !== origin && !mayBeSame) {
    const held = other.startsWith(UNNAMED) ? "another command" : other;
    throw new InputError(
      `${relative(root, path)} holds the capture of ${held}. Delete it, or give this one another name.`,
    );
  }
  ensureReplaceable(workspace, path, "command", "Give this one another name, with --name.");
  return path;
}

/** A capture replaces an earlier one of its kind, even a broken one, and no other file. */
export function ensureReplaceable(workspace: Workspace, path: string, kind: Capture["kind"], advice: string): void {
  const found = captureAt(workspace, path);
  const root = dirname(dirname(path));
  const shown = relative(root, path);
  if (workspace.realPath(path) !== resolve(workspace.realPath(root), shown)) {
    throw new InputError(`Nothing was started, since ${shown} leads through a link, to ${workspace.realPath(path)}.`);
  }
  if (!found || found.capture?.kind === kind) return;
  if (found.capture) {
    throw new InputError(`${shown} holds the capture of ${kind === "mcp" ? "a command" : "an MCP server"}. ${advice}`);
  }
  if (new RegExp(`"version": 1,\\s*"kind": "${kind}"`).test(workspace.read(path)?.text ?? "")) return;
  throw new InputError(
    `${shown} is not replaced, since ${captureProblemAt(workspace, path)}. Move or delete it first.`,
  );
}
