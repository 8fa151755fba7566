import { dirname } from "pathe";
import { formatNumber } from "../../../shared/src/format";
import { importedItems, instructionsAt, type Instructions } from "../analysis/instructions";
import { caveatOf, limitOf } from "../analysis/runtimeUse";
import { CODEX_FILES } from "../runtimes/codex";
import type { LimitName } from "../runtimes/runtime";
import { offsetAfterBytes, offsetAfterLines } from "../text/counting";
import { childPath, selfAndAncestors } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { amount, restOfLine } from "./excess";
import type { CheckedFile, Report, Rule } from "./rule";

export const oversizedInstructions: Rule = {
  id: "oversized-instructions",
  summary: "An instructions file is past a runtime's advice, or past the point where it is cut.",
  *check(file) {
    for (const instructions of instructionsAt(file.workspace, file.path)) {
      for (const name of instructions.loading.limits ?? []) {
        const limit = limitOf(instructions.runtime, name, file.settings);
        const report = limit && CHECKS[name]?.(instructions, limit.value, file);
        if (report) yield { ...report, message: report.message + caveatOf(limit) };
      }
      yield* unfollowedImports(instructions, file);
    }
  },
};

type Check = (instructions: Instructions, limit: number, file: CheckedFile) => Report | undefined;

const CHECKS: Partial<Record<LimitName, Check>> = {
  instructions_advice_lines: pastAdvice,
  instructions_file_bytes: notLoaded,
  instructions_chain_bytes: cutInChain,
  memory_lines: (instructions, limit) => cutOff(instructions, limit, "lines"),
  memory_bytes: (instructions, limit) => cutOff(instructions, limit, "bytes"),
};

/** An import loads with its file, so it counts towards that file's lines. */
function pastAdvice(instructions: Instructions, limit: number): Report | undefined {
  const { runtime, item, sent, imports } = instructions;
  const observed = [item, ...importedItems(instructions)].reduce((sum, { size }) => sum + size.lines, 0);
  if (observed <= limit) return undefined;
  let lines = item.size.lines;
  const crossing = lines > limit ? undefined : imports.find((each) => (lines += each.item?.size.lines ?? 0) > limit);
  const withImports = observed > item.size.lines ? " with its imports" : "";
  return {
    source: item.source,
    span: crossing?.via.span ?? item.source.lineAround(sent.offsetInFile(offsetAfterLines(sent.text, limit))),
    severity: "warning",
    excess: { unit: "lines", limit, observed },
    message:
      `This file loads ${amount(observed, "lines")}${withImports}, and the advice for ${runtime.title} is ` +
      `${formatNumber(limit)}. Every call that has it pays for them. Move what only some tasks need to a skill or a ` +
      "rule for those files.",
  };
}

function notLoaded({ runtime, item: { source } }: Instructions, limit: number): Report | undefined {
  const observed = Buffer.byteLength(source.text);
  if (observed <= limit) return undefined;
  return {
    source,
    span: restOfLine(source, offsetAfterBytes(source.text, limit)),
    severity: "error",
    excess: { unit: "bytes", limit, observed },
    message: `This file has ${amount(observed, "bytes")}, and ${runtime.title} loads none of a file over ${formatNumber(limit)}. Split it.`,
  };
}

function cutOff({ runtime, item }: Instructions, limit: number, unit: "lines" | "bytes"): Report | undefined {
  const { source } = item;
  const observed = unit === "lines" ? item.size.lines : Buffer.byteLength(source.text);
  if (observed <= limit) return undefined;
  return {
    source,
    span: restOfLine(source, (unit === "lines" ? offsetAfterLines : offsetAfterBytes)(source.text, limit)),
    severity: "error",
    excess: { unit, limit, observed },
    message:
      `This file has ${amount(observed, unit)}, and ${runtime.title} stops reading here, at ${formatNumber(limit)}. ` +
      "Keep an index in it, and move the detail to other files.",
  };
}

function cutInChain({ runtime, item }: Instructions, limit: number, file: CheckedFile): Report | undefined {
  const { source } = item;
  const spent = bytesAbove(file);
  const observed = spent + Buffer.byteLength(source.text);
  if (observed <= limit || source.text === "") return undefined;
  const subject = spent > 0 ? `With ${formatNumber(spent)} in the folders above, this file makes` : "This file has";
  const outcome = spent >= limit ? "never reads this file" : "silently drops everything from here on";
  return {
    source,
    span: restOfLine(source, offsetAfterBytes(source.text, Math.max(0, limit - spent))),
    severity: "error",
    excess: { unit: "bytes", limit, observed },
    message:
      `${subject} ${amount(observed, "bytes")}. ${runtime.title} reads ${formatNumber(limit)}, and ${outcome}. ` +
      "Move detail to skills, or raise project_doc_max_bytes.",
  };
}

function bytesAbove({ workspace, path }: CheckedFile): number {
  const folders = [...selfAndAncestors(dirname(path))];
  const repository = folders.find((folder) => workspace.exists(childPath(folder, ".git")));
  return folders
    .slice(1, folders.indexOf(repository ?? rootOf(workspace, path)) + 1)
    .map((folder) => CODEX_FILES.map((name) => workspace.read(childPath(folder, name))).find(Boolean))
    .reduce((sum, source) => sum + Buffer.byteLength(source?.text ?? ""), 0);
}

function* unfollowedImports({ runtime, imports }: Instructions, { settings }: CheckedFile): Generator<Report> {
  for (const { source, span, target, outcome } of imports) {
    if (outcome !== "too deep") continue;
    const hops = limitOf(runtime, "import_hops", settings)!.value;
    const message = `${runtime.title} follows imports ${hops} deep, so it never loads ${target}. Import it from a file nearer the top.`;
    yield { source, span, severity: "error", message };
  }
}
