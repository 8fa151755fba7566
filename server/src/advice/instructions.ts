import { unlessUnreadable } from "../errors";
import { wordsFor } from "../documents/languages";
import type { Account } from "../inventory/accounts/account";
import { standingDuplicates } from "../inventory/instructions/duplicates";
import type { Item } from "../inventory/item";
import { mainSections } from "../inventory/instructions/sectionSizes";
import { nameOf } from "../files/paths";
import type { Workspace } from "../project/workspace";
import { placeOf, type Saving } from "./saving";

/** A shorter file or section is likely to be what every task needs. */
const WORTH_SCOPING = 500;
/** A heading by which the author says that every task needs the section. */
const INSISTS = wordsFor("must|never|always|critical|important|mandatory|safety|guardrails?|warnings?|forbidden");

export function inInstructions(workspace: Workspace, { reader, standing }: Account): Saving[] {
  if (!reader) return [];
  const copies = standingDuplicates(workspace, reader).filter(({ item }) => standing.includes(item));
  return standing.flatMap((item) => {
    if (item.kind === "framing") return item.advice ? [byAdvice(item, `Leave out the ${item.name.toLowerCase()}`)] : [];
    if (item.kind !== "instructions") return [];
    const own = copies.filter((copy) => copy.item === item);
    const repeated = own.reduce((sum, { tokens }) => sum + tokens, 0);
    const removal = own.slice(0, 1).map(({ span, first }) => ({
      ...placeOf({ source: item.source, span }),
      title: `Remove what ${item.name} repeats of ${first.item === item ? "itself" : first.item.name}`,
      how: "check names each passage, and the lightbulb removes an exact copy",
      tokens: repeated,
      isSure: true,
    }));
    const isLarge = item.size.tokens - repeated >= WORTH_SCOPING;
    return [...removal, ...(isLarge ? (unlessUnreadable(() => scoping(workspace, item)) ?? []) : [])];
  });
}

function scoping(workspace: Workspace, item: Item): Saving[] {
  if (item.advice) return [byAdvice(item, `Load ${item.name} only when it is needed`)];
  const sections = mainSections(workspace, item.source.path);
  const total = sections.reduce((sum, { tokens }) => sum + tokens, 0);
  return sections
    .filter(({ title }) => !INSISTS.test(title))
    .map(({ title, span, tokens }) => ({
      ...placeOf({ source: item.source, span }),
      title: `Make "${title}" of ${nameOf(item.source.path)} a skill, or a rule for its files`,
      how: "If only some tasks need it: the lightbulb on that heading",
      // The sections are counted in the file's own tokens, and the item in the reader's.
      tokens: Math.round((item.size.tokens * tokens) / total),
      isSure: false,
    }))
    .filter(({ tokens }) => sections.length > 1 && tokens >= WORTH_SCOPING);
}

function byAdvice(item: Item, title: string): Saving {
  return { ...placeOf(item), title, how: item.advice!, tokens: item.size.tokens, isSure: false };
}
