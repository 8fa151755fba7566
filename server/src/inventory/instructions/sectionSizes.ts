import { isMarkdownPath } from "../../documents/markdown/parse";
import { sectionsOf, type Section } from "../../documents/markdown/sections";
import type { Tokenizer } from "../../text/tokenizers";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";

export interface SectionSize extends Section {
  /** With its subsections. */
  tokens: number;
  /** Up to the next heading of any level. */
  ownTokens: number;
  tokenizer: Tokenizer;
}

/** Each stretch between two headings is counted once, however deep the sections nest. */
export const sectionSizes = query((workspace, path): SectionSize[] => {
  const source = isMarkdownPath(path) ? workspace.read(path) : undefined;
  if (!source) return [];
  const { tokenizer } = settingsFor(workspace, path);
  const sections = sectionsOf(source).map((section, index, all) => {
    const ownTokens = tokenizer.count(source.text.slice(section.span.start, all[index + 1]?.span.start));
    return { ...section, ownTokens, tokens: 0, tokenizer };
  });
  let open: SectionSize[] = [];
  for (const section of sections) {
    open = [...open.filter(({ level }) => level < section.level), section];
    for (const enclosing of open) enclosing.tokens += section.ownTokens;
  }
  return sections;
});

/** Those of the top level that has several: a lone title holds everything, and says nothing. They do not overlap. */
export function mainSections(workspace: Workspace, path: string): SectionSize[] {
  const sections = sectionSizes(workspace, path);
  const level = [1, 2, 3, 4, 5, 6].find((each) => sections.filter((section) => section.level <= each).length > 1) ?? 1;
  return sections
    .filter((section) => section.level <= level)
    .map((section) => (section.level < level ? { ...section, tokens: section.ownTokens } : section));
}
