import { hasSkillName } from "../documents/skill";
import { isToolLanguage } from "../code/readTools";
import { filesUnder } from "../workspace/search";
import { query, type Workspace } from "../workspace/workspace";
import { agentAt, isHarnestInstructions } from "./agents";
import { heaviest, importedItems, instructionsAt, isInstructionsPath } from "./instructions";
import type { Item } from "./item";
import { listingItemOf } from "./listings";
import { referenceItems } from "./references";
import { bodyOf } from "./skills";
import { toolsDeclaredIn } from "./tools";

/** Whether a file's name and place say that a model may be sent its text. */
export function isDocumentPath(workspace: Workspace, path: string): boolean {
  return hasSkillName(path) || isInstructionsPath(workspace, path) || isHarnestInstructions(workspace, path);
}

/** The files under a folder that may hold or declare an item. */
export const measuredFilesUnder = query((workspace, folder): string[] =>
  filesUnder(workspace, folder).filter((path) => isToolLanguage(path) || isDocumentPath(workspace, path)),
);

/** A file that defeats a parser has its own finding, and must not stop a pass over the others. */
export function unlessUnreadable<T>(measure: () => T): T | undefined {
  try {
    return measure();
  } catch {
    return undefined;
  }
}

/** What a file holds, and the files that it brings in. */
export function itemsFrom(workspace: Workspace, path: string): Item[] {
  const instructions = heaviest(instructionsAt(workspace, path));
  return [
    listingItemOf(workspace, path),
    isHarnestInstructions(workspace, path) ? agentAt(workspace, path)?.body : bodyOf(workspace, path),
    ...(unlessUnreadable(() => referenceItems(workspace, path)) ?? []),
    ...(instructions ? [instructions.item, ...importedItems(instructions)] : []),
    ...toolsDeclaredIn(workspace, path),
  ].filter((item) => item !== undefined);
}
