import type { BasePartSummary } from "../../../../shared/src/items";
import type { Workspace } from "../../project/workspace";
import { measuredModelOf, sentPartsOf } from "../../runtimes/kit/base";
import type { ListingEntry, MeasuredPart, SettingChange } from "../../runtimes/runtime";
import { measuredIn } from "../item";
import { listedBy } from "../listings/listings";
import { perReader, type Reader } from "../readers/readers";

/** A tool, skill, subagent or section of the prompt that is the runtime's own, as it is sent under the settings. */
export interface BasePart extends BasePartSummary {
  /** Any task may need it. */
  isEssential: boolean;
  /** The tools, skills or subagents whose use in a recording is its use. None where a recording cannot tell. */
  usedAs: string[];
  hiddenBy?: SettingChange;
}

/** Largest first. Nothing where they were not measured for the reader's model, or in its tokenizer. */
export const basePartsOf = perReader((workspace, reader): BasePart[] | undefined => {
  const { runtime, installed, tokenizer } = reader;
  if (installed || !measuredModelOf(runtime, reader)) return undefined;
  const sent = sentPartsOf(runtime, reader, listedFor(workspace, reader), recordedFor(workspace, reader));
  if (sent.some(({ part }) => measuredIn(part.tokens, tokenizer) === undefined)) return undefined;
  return sent
    .map(({ part, share }) => describedPart(reader, part, Math.round(share * measuredIn(part.tokens, tokenizer)!)))
    .sort((a, b) => b.tokens - a.tokens);
});

/** What the project and the user add to a reader's listings. */
export function listedFor(workspace: Workspace, reader: Reader): ListingEntry[] {
  return listedBy(workspace, reader).map(({ entry }) => entry);
}

function describedPart(reader: Reader, { kind, name }: MeasuredPart, tokens: number): BasePart {
  const { base, hiding } = reader.runtime;
  if (kind === "prompt") {
    const hiddenBy = base!.sections[name]?.hiddenBy;
    return { kind, name, tokens, isEssential: !hiddenBy, usedAs: [], hiddenBy };
  }
  const isEssential = kind === "tool" && base!.essential.test(name);
  const usedAs = [name, ...(base!.alsoUsedAs?.[name] ?? [])];
  return { kind, name, tokens, isEssential, usedAs, hiddenBy: hiding?.settingFor(kind, name, reader) };
}

function recordedFor(workspace: Workspace, reader: Reader): MeasuredPart[] | undefined {
  const recorded = workspace.options.latestSessions?.[reader.key]?.recorded;
  return recorded?.model === reader.model ? recorded?.parts : undefined;
}

export function baseNotes(workspace: Workspace, reader: Reader): string[] {
  const { runtime, model, installed, key } = reader;
  const measured = !installed && measuredModelOf(runtime, reader);
  if (!measured) return [];
  const [ours, theirs = ""] = [runtime.base!.measured.version, workspace.options.latestSessions?.[key]?.version];
  const isRecorded = recordedFor(workspace, reader) !== undefined;
  return [
    theirs.localeCompare(ours, "en", { numeric: true }) > 0 &&
      `You run version ${theirs}, which is newer than the ${ours} that was measured, so figures may differ.`,
    isRecorded && "The sizes of its own prompt and tools are those of your latest session.",
    !isRecorded &&
      !model!.toLowerCase().includes(measured) &&
      `Its own prompt and tools are an estimate: they were measured on ${measured}, and not on ${model}.`,
  ].filter((note) => note !== false);
}
