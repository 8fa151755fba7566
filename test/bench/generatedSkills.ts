import { scratchFolder } from "../support/scratch";
import { skillFile } from "../support/samples";

const WORDS = `check the device and report each failed query before you restart any service that holds open connections
  configuration interface latency threshold deployment rollback authentication repository migration`.split(/\s+/);

/** A body of `lines` lines that is the same for the same seed: prose, lists, code and a link. */
export function generatedBody(lines: number, seed: number): string {
  let state = seed;
  const pick = (count: number): number => (state = (Math.imul(state, 1103515245) + 12345) >>> 1) % count;
  const words = (count: number): string => Array.from({ length: count }, () => WORDS[pick(WORDS.length)]).join(" ");
  const body = ["# Skill", "", "See [the notes](references/notes.md)."];
  while (body.length < lines) {
    body.push("", `## ${words(3)}`, "", `${words(14)}.`, `${words(12)}.`, "");
    body.push(...Array.from({ length: 5 }, () => `- ${words(7)}`), "", "```sh");
    body.push(...Array.from({ length: 6 }, () => `${words(3)} --${words(1)}_${pick(9000)}`), "```");
  }
  return `${body.slice(0, lines).join("\n")}\n`;
}

export const skillPath = (index: number): string => `.claude/skills/skill-${index}/SKILL.md`;

/** On disk. The bodies have 40 to 400 lines, and Claude Code lists them all. */
export function generatedWorkspace(skills: number): string {
  const files: Record<string, string> = {};
  for (let index = 0; index < skills; index++) {
    files[skillPath(index)] = skillFile(generatedBody(40 + ((index * 37) % 360), index + 1));
    files[skillPath(index).replace("SKILL.md", "references/notes.md")] = generatedBody(60, -index - 1);
  }
  return scratchFolder(files);
}
