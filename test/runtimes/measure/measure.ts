/**
 * Writes server/src/runtimes/bases/ from the real runtimes: names and sizes, and none of their text.
 *
 * What can be seen in an empty project's request is counted. Then each part that a setting changes gets the size at
 * which our figure for a project with that setting is the real one, so it includes the guidance that goes with it.
 */
import fs from "node:fs";
import * as TOML from "smol-toml";
import { sum } from "../../../shared/src/collections";
import { listedFor } from "../../../server/src/inventory/accounts/base";
import { tokensIn } from "../../../server/src/inventory/item";
import { packageFile } from "../../../server/src/packageFiles";
import { sentPartsOf } from "../../../server/src/runtimes/kit/base";
import {
  MAIN_PROMPT,
  type MeasuredPart,
  type Runtime,
  type SettingChange,
  type Site,
  type Tokens,
} from "../../../server/src/runtimes/runtime";
import { RUNTIMES } from "../../../server/src/runtimes/runtimes";
import { tokenizerFor } from "../../../server/src/text/tokenizers";
import { scratchFolder } from "../../support/scratch";
import { opened } from "../support/agreement";
import { withChange } from "../support/changes";
import { firstBody, promptOf } from "../support/firstRequest";
import { committedProject } from "../support/launch";
import { versionOf } from "../support/launchers";
import { LAYOUTS, piecesIn, type Piece } from "./layouts";

const TOKENIZERS = ["o200k_base", "claude-3", "claude-4.7"] as const;
const REST = "The rest of its prompt";
/** A part's size may depend on those after it. */
const ROUNDS = 6;
/** Tokens by which two requests differ for their ids alone. */
const NOISE = 5;

interface Probe {
  project: string;
  prompt: string;
  pieces: Piece[];
  system: string;
}

async function probe({ id }: Runtime, model: string, files: Record<string, string>): Promise<Probe> {
  const [project, home] = [committedProject(files), scratchFolder()];
  const sent = JSON.stringify(await firstBody(id, project, { model, home }));
  // Paths as short as a user's, and the same on every machine.
  const short = sent
    .replaceAll(project, "/w/project")
    .replaceAll(home, "/home/me")
    .replaceAll(project.replace(/\W/g, "-"), "-w-project");
  const request = JSON.parse(short) as Record<string, unknown>;
  return {
    project,
    prompt: promptOf(request),
    pieces: piecesIn(id, request),
    system: promptOf({ system: request.system }),
  };
}

function settingsWith({ settings }: Runtime, change: SettingChange): Record<string, string> {
  const file = settings!.files[0]!;
  return { [file]: (file.endsWith(".toml") ? TOML : JSON).stringify(withChange({}, change)) };
}

function inEachTokenizer(count: (name: (typeof TOKENIZERS)[number]) => number): Tokens {
  return Object.fromEntries(TOKENIZERS.map((name) => [name, count(name)])) as Tokens;
}

function counted({ kind, name, text }: Piece, isExtra?: true): MeasuredPart {
  const tokens = inEachTokenizer((each) => tokenizerFor(each).count(text));
  return { kind, name, tokens, chars: kind === "skill" ? text.length : undefined, isExtra };
}

async function measure(runtime: Runtime, model: string): Promise<MeasuredPart[]> {
  const { id, base, hiding } = runtime;
  const { probes, extras = [] } = LAYOUTS[id]!;
  const empty = await probe(runtime, model, {});
  const parts = [...new Map(empty.pieces.map((piece) => [`${piece.kind} ${piece.name}`, counted(piece)])).values()];
  const has = (name: string, kind: string): boolean => parts.some((part) => part.name === name && part.kind === kind);
  for (const name of [...Object.keys(base!.sections), REST]) {
    if (!has(name, "prompt")) parts.push(counted({ kind: "prompt", name, text: "" }));
  }
  const site = opened(empty.project, id).account.reader!;
  const solved = new Map<MeasuredPart, Probe>();
  const seen: Probe[] = [];
  for (const files of extras) seen.push(await probe(runtime, model, files));
  for (const part of parts) {
    const change =
      part.kind === "tool" ? hiding?.settingFor("tool", part.name, site) : base!.sections[part.name]?.hiddenBy;
    const files = probes[part.name] ?? (change && settingsWith(runtime, change));
    if (files) solved.set(part, await probe(runtime, model, files));
  }
  for (const piece of [...seen, ...solved.values()].flatMap(({ pieces }) => pieces)) {
    if (piece.kind === "tool" && !has(piece.name, "tool")) parts.push(counted(piece, true));
  }
  for (const tokenizer of TOKENIZERS) solve(runtime, model, tokenizer, parts, solved, empty);
  if (LAYOUTS[id]!.isRecorded) addBeside(runtime, parts, empty, site);
  return parts.filter(({ tokens }) => tokens.o200k_base > 0);
}

/** What a size that is taken from a recording must be given, to stand for the same. */
function addBeside(runtime: Runtime, parts: MeasuredPart[], { pieces, system }: Probe, site: Site): void {
  const sent = sentPartsOf(runtime, site, [], parts).map(({ part }) => part);
  for (const part of sent.filter(({ kind, name }) => kind === "tool" || name === MAIN_PROMPT)) {
    const text = part.kind === "tool" ? pieces.find(({ name }) => name === part.name)!.text : system;
    const whole = sent.filter((each) => each === part || runtime.base!.sections[each.name]?.within === part.name);
    const beside = inEachTokenizer(
      (name) => sum(whole.map(({ tokens }) => tokens[name]!)) - tokenizerFor(name).count(text),
    );
    if (Math.abs(beside.o200k_base) > NOISE) part.beside = beside;
  }
}

function solve(
  runtime: Runtime,
  model: string,
  tokenizer: (typeof TOKENIZERS)[number],
  parts: MeasuredPart[],
  probes: Map<MeasuredPart, Probe>,
  empty: Probe,
): void {
  const equationOf = ({ project, prompt }: Probe): { shares: Map<MeasuredPart, number>; error: () => number } => {
    const { workspace, account } = opened(project, runtime.id, { flags: { model, tokenizer } });
    const sent = sentPartsOf(runtime, account.reader!, listedFor(workspace, account.reader!), parts);
    const real = tokenizerFor(tokenizer).count(prompt) - tokensIn(account.standing);
    return {
      shares: new Map(sent.map(({ part, share }) => [part, share])),
      error: () => real - sum(sent.map(({ part, share }) => share * part.tokens[tokenizer]!)),
    };
  };
  const plain = equationOf(empty);
  const equations = Array.from(probes, ([part, each]) => ({ part, ...equationOf(each) }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { part, shares, error } of equations) {
      const sign = (shares.get(part) ?? 0) - (plain.shares.get(part) ?? 0);
      if (sign === 0) throw new Error(`By our rules, the probe for ${part.name} does not change it`);
      part.tokens[tokenizer] = Math.max(0, Math.round(part.tokens[tokenizer]! + (error() - plain.error()) / sign));
    }
  }
  // Where the guidance for a tool lies in the main prompt, both have it by now, and less than nothing is left.
  const left = Math.round(plain.error());
  const taker = parts.find(({ name }) => name === (left < 0 ? MAIN_PROMPT : REST))!;
  taker.tokens[tokenizer] = taker.tokens[tokenizer]! + left;
}

async function main(): Promise<void> {
  const asked = process.argv.slice(2).map((each) => each.split("@")[0]);
  for (const runtime of RUNTIMES.filter(({ id, base }) => base && (asked.length === 0 || asked.includes(id)))) {
    const models: string[] = [];
    for (const model of Object.keys(runtime.base!.measured.models)) {
      const parts = await measure(runtime, model);
      console.log(`${runtime.title} on ${model}: ${parts.length} parts`);
      models.push(`"${model}": [\n${parts.map((part) => `  ${JSON.stringify(part)}`).join(",\n")}\n]`);
    }
    const text = `{ "version": "${versionOf(runtime.id)}", "models": {\n${models.join(",\n")}\n} }\n`;
    fs.writeFileSync(packageFile(`server/src/runtimes/bases/${runtime.id}.json`), text);
  }
}

void main();
