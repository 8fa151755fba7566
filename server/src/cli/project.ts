import { canonicalPath, relative, resolve, type Workspace } from "../api/files";
import {
  projectAround,
  projectAt,
  workspaceAround,
  type EarlierProject,
  type Project,
  type ProjectFlags,
} from "../api/project";
import { complain } from "./terminal";

export type { Project };

export const cwd = (): string => canonicalPath(process.cwd());

/** How output names a file: relative to the working folder, with `/`. */
export function shownPath(path: string): string {
  return relative(cwd(), path) || ".";
}

export function absolutePath(typed: string): string {
  return resolve(cwd(), typed);
}

export function openWorkspace(): Workspace {
  return workspaceAround(cwd());
}

export function openProject(typedPaths: readonly string[], flags: ProjectFlags): Project {
  const { warnings, ...project } = projectAround(cwd(), typedPaths, flags);
  for (const warning of warnings) complain(warning);
  return project;
}

export function openEarlier(project: Project, ref: string): EarlierProject {
  const earlier = projectAt(project, ref);
  for (const note of earlier.notes) complain(note);
  return earlier;
}
