import { signedChange } from "../../../shared/src/changes";
import { formatNumber } from "../../../shared/src/format";
import { describeTotal } from "../../../shared/src/items";
import { SourceText } from "../text/sourceText";
import type { Rule } from "./rule";

export const contextGrowth: Rule = {
  id: "context-growth",
  summary: "With --since, what an account loads on every call grew by more than --max-growth tokens.",
  *compare({ workspace, changes, ref, maxGrowth }) {
    for (const { account, earlier, before, after, files } of changes) {
      // A new agent adds nothing to the calls of those that were there. A first instructions file does.
      const isNewReader = !earlier && account.kind !== "runtime";
      if (after - before <= maxGrowth || isNewReader) continue;
      const file = files.find(({ path, ...sizes }) => path !== account.path && sizes.after > sizes.before) ?? files[0]!;
      // A CLAUDE.md that links to AGENTS.md is not in the pull request.
      const source = workspace.read(workspace.realPath(file.path)) ?? new SourceText(file.path, "");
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
