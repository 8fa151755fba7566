import { isPythonPath, isToolLanguage } from "../../code/readTools";
import { isCapturePath } from "../../documents/captureFile";
import { hasSkillName } from "../../documents/skill";
import { unlessUnreadable } from "../../errors";
import { filesUnder, sealedFoldersUnder } from "../../project/search";
import { query, type Workspace } from "../../project/workspace";
import { agentAt, isHarnestInstructions } from "../agents/agents";
import { captureProblemAt } from "../servers/captures";
import { agentsMadeIn } from "../agents/codeAgents";
import { codeAt, isTestUnder } from "../agents/codeFiles";
import { heaviest, instructionsAt, isInstructionsPath, ownItemsOf } from "../instructions/instructions";
import type { Item } from "../item";
import { listingItemOf } from "../listings/listings";
import { promptFileOf, referenceItems } from "../skills/references";
import { isRuntimeSettingsPath } from "../readers/settingsFiles";
import { shelvedBody } from "../listings/shelvedFiles";
import { shelvedAs } from "../listings/shelves";
import { toolsDeclaredIn } from "../agents/tools";

/** Whether a file's name and place say that a model may be sent its text. */
export function isDocumentPath(workspace: Workspace, path: string): boolean {
  return (
    hasSkillName(path) ||
    isInstructionsPath(workspace, path) ||
    isHarnestInstructions(workspace, path) ||
    shelvedAs(workspace, path).length > 0
  );
}

/** The files under a folder that may hold, declare or change an item, and the folders that cannot be searched for them. */
export const measuredFilesUnder = query((workspace, folder): string[] => [
  ...filesUnder(workspace, folder).filter(
    (path) =>
      (isToolLanguage(path) && !isTestUnder(folder, path)) ||
      isDocumentPath(workspace, path) ||
      isRuntimeSettingsPath(path) ||
      isCapturePath(path),
  ),
  ...sealedFoldersUnder(workspace, folder),
]);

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
    return [
      ...agentsMadeIn(workspace, path).flatMap(({ prompt }) => prompt ?? []),
      ...toolsDeclaredIn(workspace, path),
    ];
  }
  const instructions = heaviest(instructionsAt(workspace, path));
  return [
    listingItemOf(workspace, path),
    isHarnestInstructions(workspace, path) ? agentAt(workspace, path)?.body : shelvedBody(workspace, path),
    promptFileOf(workspace, path)?.item,
    ...(unlessUnreadable(() => referenceItems(workspace, path)) ?? []),
    ...(instructions ? ownItemsOf(workspace, instructions) : []),
  ].filter((item) => item !== undefined);
}
