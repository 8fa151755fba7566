import { isPythonPath, isToolLanguage } from "../../code/readTools";
import { isCapturePath } from "../../documents/captureFile";
import { hasSkillName } from "../../documents/skill";
import { filesUnder, sealedFoldersUnder } from "../../project/search";
import { inEach, query, type Workspace } from "../../project/workspace";
import { agentAt, agentFolderOf } from "../agents/agents";
import { agentsMadeIn, promptUsersOf } from "../agents/codeAgents";
import { codeAt, codeUnder } from "../agents/codeFiles";
import { registrarsOf, toolsDeclaredIn } from "../agents/tools";
import {
  heaviest,
  importersOf,
  instructionsAt,
  isInstructionsPath,
  namesOf,
  ownItemsOf,
} from "../instructions/instructions";
import type { Item } from "../item";
import { listingItemOf } from "../listings/listings";
import { shelvedBody } from "../listings/shelvedFiles";
import { shelvedAs } from "../listings/shelves";
import { isRuntimeSettingsPath } from "../readers/settingsFiles";
import { captureProblemAt } from "../servers/captures";
import { declarersOf, promptFileOf, referenceItems } from "../skills/references";

/** Whether a file's name and place say that a model may be sent its text. */
export function isDocumentPath(workspace: Workspace, path: string): boolean {
  return (
    hasSkillName(path) ||
    isInstructionsPath(workspace, path) ||
    agentFolderOf(workspace, path, "prompt") !== undefined ||
    shelvedAs(workspace, path).length > 0
  );
}

/** The files under a folder that may hold, declare or change an item, and the folders that cannot be searched for them. */
export const measuredFilesUnder = query((workspace, folder): string[] => {
  const code = new Set(codeUnder(workspace, folder));
  const isMeasured = (path: string): boolean =>
    code.has(path) || isDocumentPath(workspace, path) || isRuntimeSettingsPath(path) || isCapturePath(path);
  return [...filesUnder(workspace, folder).filter(isMeasured), ...sealedFoldersUnder(workspace, folder)];
});

/** Why one of those is in no figure. */
export function problemMeasuring(workspace: Workspace, path: string): string | undefined {
  if (isToolLanguage(path)) {
    const { problem, isTooLarge } = codeAt(workspace, path);
    // Most source files hold no tool, and a .ts file may be a video.
    return isTooLarge ? "it is over the limit of 1 MiB for code" : isPythonPath(path) ? problem : undefined;
  }
  if (isCapturePath(path)) return captureProblemAt(workspace, path);
  if (isDocumentPath(workspace, path)) return workspace.problemReading(path);
  return workspace.kindOf(path) === "folder" ? workspace.problemListing(path) : undefined;
}

/** What a file holds, and the files that it brings in. */
export function itemsFrom(workspace: Workspace, path: string): Item[] {
  if (isToolLanguage(path)) {
    const prompts = agentsMadeIn(workspace, path).flatMap(({ prompt }) => prompt ?? []);
    return [...prompts, ...toolsDeclaredIn(workspace, path)];
  }
  const instructions = heaviest(instructionsAt(workspace, path));
  return [
    listingItemOf(workspace, path),
    agentFolderOf(workspace, path, "prompt") ? agentAt(workspace, path)?.body : shelvedBody(workspace, path),
    promptFileOf(workspace, path)?.item,
    ...inEach(workspace, [path], referenceItems),
    ...(instructions ? ownItemsOf(workspace, instructions) : []),
  ].filter((item) => item !== undefined);
}

/** The files whose check may find something in this one: itself under each name, and those that bring it in. */
export function checkersOf(workspace: Workspace, path: string): string[] {
  const others = [declarersOf, registrarsOf, promptUsersOf].flatMap((usersOf) => usersOf(workspace, path));
  const importers = importersOf(workspace, path).map(({ item }) => item.source.path);
  return [...new Set([...namesOf(workspace, path), ...others, ...importers])];
}
