import { parseEnv } from "node:util";
import { contentOnDisk } from "../files/disk";
import { childPath, dirname, selfAndAncestors } from "../files/paths";
import type { Workspace } from "../project/workspace";
import { SourceText } from "../text/sourceText";

const ENV_FILE = /(?:^|\/)(?:\.env(?:\.[\w.-]+|rc)?|[\w.-]+\.env|\.dev\.vars)$/;
const SAMPLE = /[.-](?:example|sample|template|dist)\b[^/]*$/;

export type Variables = Record<string, string | undefined>;

/** From the disk, as a program would read it, whatever a tab holds. */
export function textOnDisk({ fileSystem }: Workspace, path: string): string | undefined {
  const raw = contentOnDisk(fileSystem, path)?.text;
  return raw && new SourceText(path, raw).text;
}

export function variablesIn(workspace: Workspace, path: string): Variables | undefined {
  const text = textOnDisk(workspace, path);
  return text === undefined ? undefined : parseEnv(text);
}

/** Each file of variables that a program may load: those among the files and folders `named`, in them or above them. */
export function envFilesAround(workspace: Workspace, named: readonly string[]): Map<string, Variables> {
  const folders = named.map((path) => (workspace.kindOf(path) === "file" ? dirname(path) : path));
  const searched = new Set(folders.flatMap((folder) => [...selfAndAncestors(folder)]));
  const found = [...searched].flatMap((folder) => namesIn(workspace, folder).map((name) => childPath(folder, name)));
  const paths = [...found.filter((path) => !SAMPLE.test(path)), ...named].filter((path) => ENV_FILE.test(path));
  return new Map(paths.map((path) => [path, variablesIn(workspace, path) ?? {}]));
}

function namesIn({ fileSystem }: Workspace, folder: string): string[] {
  try {
    return fileSystem.readdirSync(folder);
  } catch {
    // A folder that cannot be listed may still let a file be opened by its name.
    return [".env", ".env.local"];
  }
}
