import { hasSkillName, isSkill, parseSkill, type Skill } from "../../documents/skill";
import { childPath, dirname, selfAndAncestors } from "../../files/paths";
import { filesUnder, rootOf } from "../../project/search";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import { runnerOf } from "../../runtimes/runtimes";
import { Size } from "../../text/size";
import type { Item } from "../item";

/** The SKILL.md or AGENT.md at a path. */
export const skillAt = query((workspace, path): Skill | undefined => {
  const source = hasSkillName(path) ? workspace.read(path) : undefined;
  if (!source || !isSkill(source)) return undefined;
  return parseSkill(source, runnerOf(path)?.defaultMode?.(settingsFor(workspace, path).tier));
});

/** The files under a folder that are named like a skill. None of them is read. */
export const skillPathsUnder = query((workspace, folder): string[] =>
  filesUnder(workspace, folder).filter(hasSkillName),
);

/** An AGENT.md's body is a system prompt, so it counts as instructions. */
export const bodyOf = query((workspace, path): Item | undefined => {
  const skill = skillAt(workspace, path);
  if (!skill) return undefined;
  const { source, body, name, isAgentFile, isPrompt } = skill;
  return {
    kind: isAgentFile ? "instructions" : "skill-body",
    name,
    load: isAgentFile || isPrompt ? "always" : "on_activation",
    source,
    span: body,
    size: new Size(source.slice(body), settingsFor(workspace, path).tokenizer),
  };
});

/** The folder of the skill that a file or folder is part of. A SKILL.md at the project's root makes none. */
export function enclosingSkill(workspace: Workspace, path: string): string | undefined {
  const root = rootOf(workspace, path);
  if (path === root) return undefined;
  return [...selfAndAncestors(dirname(path), root)].find(
    (folder) => folder !== root && workspace.exists(childPath(folder, "SKILL.md")),
  );
}
