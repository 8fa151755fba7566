import fs from "node:fs";
import { packageFile } from "../../server/src/packageFiles";
import { generatedWorkspace } from "./generatedSkills";
import { compared, inTurns, peakOf, type Benchmark } from "./measure";

const ROUNDS = 9;
const USUAL_SKILLS = 560;
const CHECK = [packageFile("dist/cli.js"), "check"];
const PEER = [packageFile("node_modules/.bin/skill-check"), "check", ".", "--no-security-scan", "--no-installs"];

/** Whole processes, on `folder` or else on generated skills. */
export function checkBenchmarks(folder?: string): Benchmark[] {
  const usual = generatedWorkspace(USUAL_SKILLS);
  const skills = folder ?? `${usual}/.claude/skills`;
  const [peer, text, claude, json] = inTurns(ROUNDS, [
    [skills, [...PEER, "--format", "json"]],
    [skills, CHECK],
    [skills, [...CHECK, "--tokenizer", "claude-4.7"]],
    [skills, [...CHECK, "--format", "json"]],
  ]) as [number, number, number, number];
  const [small, large] = inTurns(3, [
    [usual, CHECK],
    [generatedWorkspace(10 * USUAL_SKILLS), CHECK],
  ]) as [number, number];
  return [
    compared("check, text output, against skill-check", [text, peer], "ms", 1.3),
    compared("check --tokenizer claude-4.7 against skill-check", [claude, peer], "ms", 1.3),
    compared("check, JSON output, against skill-check", [json, peer], "ms", 2),
    compared("check on 5,600 generated skills against 560", [large, small], "ms", 12),
    compared(
      "check's peak memory with 100,000 other files, against none",
      [peakOf(crowded(), CHECK), peakOf(usual, CHECK)],
      "MB",
      1.5,
    ),
  ];
}

/** The usual skills in a large repository: source, pages and data, twenty files to a folder. */
function crowded(): string {
  const root = generatedWorkspace(USUAL_SKILLS);
  const kinds = Object.entries({ ts: "export const a = 1;\n", py: "a = 1\n", md: "# A page\n", json: "{}\n" });
  for (let index = 0; index < 100_000; index++) {
    const [folder, [ending, text]] = [
      `${root}/src/p${index % 50}/m${index % 5000}`,
      kinds[Math.floor(index / 5000) % 4]!,
    ];
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(`${folder}/f${index}.${ending}`, text);
  }
  return root;
}
