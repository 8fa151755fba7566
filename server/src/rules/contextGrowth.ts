import { signedChange } from "../../../shared/src/changes";
import { formatNumber } from "../../../shared/src/format";
import { describeTotal } from "../../../shared/src/items";
import { SourceText } from "../text/sourceText";
import type { Rule } from "./rule";

export const contextGrowth: Rule = {
  id: "context-growth",
  summary: "With --since, what an account loads on every call grew by more than --max-growth tokens.",
  *compare({ workspace, changes, ref, maxGrowth }) {
    // A CLAUDE.md that links to AGENTS.md is not in the pull request.
    const sourceAt = (path: string): SourceText => workspace.read(workspace.realPath(path)) ?? new SourceText(path, "");
    for (const { account, earlier, before, after, files } of changes) {
      // A new agent adds nothing to the calls of those that were there. A first instructions file does.
      const isNewReader = !earlier && account.kind !== "runtime";
      if (isNewReader) continue;
      if (after - before <= maxGrowth) {
        const isInDoubt = account.partial ?? account.outdated;
        const doubts = isInDoubt ? account.notes.filter((note) => !earlier?.notes.includes(note)) : [];
        const source = sourceAt(account.path);
        const message = `How much ${account.name} has grown since ${ref} is not known. ${doubts.join(" ")}`;
        if (doubts.length > 0)
          yield { source, span: source.lineSpan(0), owner: account.id, severity: "warning", message };
        continue;
      }
      const file = files.find(({ path, ...sizes }) => path !== account.path && sizes.after > sizes.before) ?? files[0]!;
      const source = sourceAt(file.path);
      const line = account.items.find(({ path, load }) => path === file.path && load === "always")?.line ?? 1;
      const cause =
        file.path === account.path
          ? `The settings change its own prompt and tools by ${signedChange(file)}.`
          : `This file is ${signedChange(file)}. Move what only some tasks need behind a link or into a skill.`;
      yield {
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
  },
};
