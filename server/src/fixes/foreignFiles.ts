import { layoutOf } from "../documents/frontmatter";
import { InputError } from "../errors";
import { skillAt } from "../inventory/skills/skills";
import { foldersOver } from "../project/search";
import type { SourceText } from "../text/sourceText";
import { parseYaml } from "../text/yaml";
import { childPath, dirname, nameOf } from "../files/paths";
import type { Workspace } from "../project/workspace";
import type { Fix } from "./fix";
import { settingAt } from "../../../shared/src/settingsTree";

/** Each has a mapping `skills`, by name. The first two are the `skills` installer's, for a project and for a user. */
const LOCK_FILES = ["skills-lock.json", ".agents/.skill-lock.json", ".clawhub/lock.json"];
const TEMPLATE_ENDINGS = [".tmpl", ".template", ".j2", ".hbs", ".in"];
/** A comment or a notice, as against a skill that merely speaks of generated code. */
const GENERATED =
  /^\W*(?:(?:note|warning|important)\W+)?(?:@generated|(?:auto(?:matically)?[- ]?|code )generated\b(?: file| by| from|\W*$|\W+do not)|generated (?:by|from|with)\b|this (?:file|skill|document) (?:is|was|has been) (?:auto(?:matically)?[- ]?)?generated|do not (?:edit|modify)(?: this file| by hand| directly| manually|\W*$|\s*[-—:.]))/im;
const HEAD_LINES = 6;

/** The fix, held back where it would change a file that another program owns, and would restore or refuse. */
export function sparingForeignFiles(workspace: Workspace, fix: Fix): Fix {
  const plan: Fix["plan"] = (options) => {
    const change = fix.plan(options);
    const owner = otherOwnerOf(workspace, change.source);
    if (owner) throw new InputError(owner);
    return change;
  };
  return { ...fix, plan };
}

export function otherOwnerOf(workspace: Workspace, source: SourceText): string | undefined {
  const lock = lockPinning(workspace, source.path);
  if (lock) return `${lock} pins this skill. Change it where it comes from, or allow its size.`;
  const { yaml, body } = layoutOf(source);
  const comments = yaml ? (source.slice(yaml).match(/^#.*/gm) ?? []) : [];
  const head = [...comments, ...source.slice(body).split("\n", HEAD_LINES)].join("\n");
  const isGenerated = GENERATED.test(head) || TEMPLATE_ENDINGS.some((ending) => workspace.exists(source.path + ending));
  return isGenerated ? `${nameOf(source.path)} is generated. Change what it is generated from.` : undefined;
}

function lockPinning(workspace: Workspace, path: string): string | undefined {
  const folders = foldersOver(workspace, path);
  const skill = folders.map((folder) => skillAt(workspace, childPath(folder, "SKILL.md"))).find(Boolean);
  if (!skill) return undefined;
  const names = [skill.name, nameOf(dirname(skill.source.path))];
  return LOCK_FILES.find((name) =>
    folders.some((folder) => {
      const { value } = parseYaml(workspace.read(childPath(folder, name))?.text ?? "");
      return names.some((each) => settingAt(value, ["skills", each]) !== undefined);
    }),
  );
}
