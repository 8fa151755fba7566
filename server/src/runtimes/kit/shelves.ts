import { textIn, type Card } from "../../documents/card";
import type { Description, Place, Refusal, Shelf } from "../runtime";

export const LONGEST_NAME = 64;

interface SkillSearch {
  /** How many folders may lie between the shelf and a SKILL.md. */
  depth: number;
  /** It goes on searching inside a skill's folder. */
  entersSkills?: boolean;
  entersDotFolders?: boolean;
  anyCase?: boolean;
  skipsLinkedFiles?: boolean;
}

/** Finds skills as folders that hold a SKILL.md. */
export function skillFolders(search: SkillSearch): Shelf["finds"] {
  return ({ steps, isLink, isInSkill }) => {
    const [name, folders] = [steps.at(-1)!, steps.slice(0, -1)];
    const isTooDeep = folders.length > search.depth;
    if (!/\.md$/i.test(name)) return undefined;
    if (isInSkill && (isTooDeep || !search.entersSkills))
      return { cause: "it does not look inside another skill's folder" };
    if (name !== "SKILL.md" && !(search.anyCase && name.toLowerCase() === "skill.md")) {
      if (isTooDeep || isInSkill) return undefined;
      const moveTo = folders.length > 0 ? "SKILL.md" : `${name.slice(0, -".md".length)}/SKILL.md`;
      return { cause: `a skill is a folder with a SKILL.md, so this file must be ${moveTo}`, mend: { moveTo } };
    }
    if (isTooDeep) {
      const reach = search.depth === 1 ? "directly in" : `at most ${search.depth} folders below`;
      return {
        cause: `it looks for a skill ${reach} the skills folder, and this one is in ${folders.slice(0, -1).join("/")}/`,
      };
    }
    // A leading dot is how authors switch a skill off.
    if (!search.entersDotFolders && folders.some((folder) => folder.startsWith("."))) return undefined;
    return isLink && search.skipsLinkedFiles ? { cause: "it skips a SKILL.md that is a link. Link the folder" } : true;
  };
}

/** Finds every Markdown file, at any depth. */
export const markdownFiles: Shelf["finds"] = ({ steps, isInSkill }) =>
  (steps.at(-1)!.endsWith(".md") && !isInSkill) || undefined;

function syntaxRefusal({ syntax, brokenKey: key }: Card): Refusal {
  switch (syntax) {
    case "absent":
      return { cause: "it has no frontmatter with a name and a description" };
    case "late":
      return { cause: "its frontmatter must start on the first line", mend: "dropLeadingLines" };
    case "colon":
    case "unquoted":
      return { cause: `the value of ${key} is not valid YAML until it is in quotes`, key, mend: "quote" };
    default:
      return { cause: "its frontmatter does not parse", key };
  }
}

interface Needs {
  /** Otherwise the folder or the file names it. */
  name?: boolean;
  longestName?: number;
}

/** The name and description of a runtime that lists nothing without a description. */
export function described(card: Card, needs: Needs = {}): Description | Refusal {
  if (card.isUnreadable) return syntaxRefusal(card);
  const [ownName, description] = [textIn(card.fields.name), textIn(card.fields.description)];
  const name = ownName ?? card.stem;
  if (Array.isArray(card.fields.description)) return listRefusal("description");
  if (!description?.trim()) return { cause: "it has no description", key: "description" };
  if (needs.name && !ownName) return { cause: "its frontmatter has no name", mend: { addName: name } };
  if (name.length > (needs.longestName ?? Infinity)) {
    return { cause: `its name has ${name.length} characters, and may have ${needs.longestName}`, key: "name" };
  }
  return { name, description };
}

export function listRefusal(key: string): Refusal {
  return { cause: `YAML reads the brackets in ${key} as a list, and it must be text`, key, mend: "quote" };
}

export function isHiddenFromModel({ fields }: Card): boolean {
  return fields["disable-model-invocation"] === true;
}

/** `git:sync` for `git/sync.md`, and for `git/sync/SKILL.md`. */
export function pathName({ steps }: Place, separator: string): string {
  return steps.join(separator).replace(/(?:.SKILL)?\.md$/, "");
}
