import { signedChange, type AccountChange } from "../../../shared/src/changes";
import { formatNumber } from "../../../shared/src/format";
import { describeTotal, type AccountSummary } from "../../../shared/src/items";
import { readersOver } from "../inventory/readers/readers";
import { mcpFilesOf } from "../inventory/servers/mcpServers";
import type { Workspace } from "../project/workspace";
import { SourceText } from "../text/sourceText";
import type { Comparison, Report, Rule } from "./rule";

export const contextGrowth: Rule = {
  id: "context-growth",
  summary: "With --since, what an account loads on every call grew by more than --max-growth tokens.",
  *compare(comparison) {
    for (const change of comparison.changes) {
      const { account, earlier, before, after } = change;
      // A new agent adds nothing to the calls of those that were there. A first instructions file does.
      if (!earlier && account.kind !== "runtime") continue;
      if (after - before > comparison.maxGrowth) yield excessOf(change, comparison);
      else if (account.partial ?? account.outdated) yield* doubtAbout(change, comparison);
    }
  },
};

function excessOf({ account, before, after, files }: AccountChange, comparison: Comparison): Report {
  const { workspace, ref, maxGrowth } = comparison;
  const isRuntimesOwn = (path: string): boolean => path === account.path && workspace.kindOf(path) === "folder";
  const file = files.find((each) => !isRuntimesOwn(each.path) && each.after > each.before) ?? files[0]!;
  const [blamed = file.path] = isRuntimesOwn(file.path) ? changedSettingsOf(account, comparison) : [];
  const source = sourceAt(workspace, blamed);
  const line = account.items.find(({ path, load }) => path === file.path && load === "always")?.line ?? 1;
  const cause = isRuntimesOwn(file.path)
    ? `The settings change its own prompt and tools by ${signedChange(file)}.`
    : `This file is ${signedChange(file)}. Move what only some tasks need behind a link or into a skill.`;
  return {
    source,
    span: source.lineSpan(line - 1),
    owner: account.id,
    severity: "error",
    excess: { unit: "tokens", limit: maxGrowth, observed: after - before },
    message:
      `Since ${ref}, ${account.name} loads ${describeTotal({ ...account, tokens: after - before })} more on every call ` +
      `(${formatNumber(before)} to ${formatNumber(after)}, ${account.tokenizer}), and --max-growth allows ` +
      `${formatNumber(maxGrowth)}. ${cause}`,
  };
}

/** Only what this change has left out of the figures. */
function doubtAbout({ account, earlier }: AccountChange, comparison: Comparison): Report[] {
  const { workspace, ref } = comparison;
  const doubts = account.notes.filter((note) => !earlier?.notes.includes(note));
  if (doubts.length === 0) return [];
  const source = sourceAt(workspace, changedSettingsOf(account, comparison).at(-1) ?? account.path);
  const message = `How much ${account.name} has grown since ${ref} is not known. ${doubts.join(" ")}`;
  return [{ source, span: source.lineSpan(0), owner: account.id, severity: "warning", message }];
}

/** A runtime's or a plugin's path is a folder, which no pull request shows. Its MCP files come last. */
function changedSettingsOf({ id, path }: AccountSummary, { workspace, earlierFiles }: Comparison): string[] {
  return readersOver(workspace, path)
    .filter((reader) => reader.id === id)
    .flatMap((reader) => [...reader.settingsFiles, ...mcpFilesOf(workspace, reader)])
    .filter((file) => workspace.read(file)?.text !== earlierFiles.read(file)?.text);
}

/** A CLAUDE.md that links to AGENTS.md is not in the pull request. */
function sourceAt(workspace: Workspace, path: string): SourceText {
  return workspace.read(workspace.realPath(path)) ?? new SourceText(path, "");
}
