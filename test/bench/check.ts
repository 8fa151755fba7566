import { packageFile } from "../../server/src/packageFiles";
import { generatedWorkspace } from "./generatedSkills";
import { compared, inTurns, type Benchmark } from "./measure";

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
    compared("check, text output, against skill-check", [text, peer], "ms", 2),
    compared("check --tokenizer claude-4.7 against skill-check", [claude, peer], "ms", 1.5),
    compared("check, JSON output, against skill-check", [json, peer], "ms", 3),
    compared("check on 5,600 generated skills against 560", [large, small], "ms", 12),
  ];
}
