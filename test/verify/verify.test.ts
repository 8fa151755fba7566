import assert from "node:assert/strict";
import fc from "fast-check";
import { projectOf } from "../../server/src/api/project";
import { editedSource, isHeldBack } from "../../server/src/fixes/change";
import { SourceText } from "../../server/src/text/sourceText";
import { putBack } from "../../server/src/verify/putBack";
import { verify } from "../../server/src/verify/verify";
import type { Difference } from "../../shared/src/verify";
import { memoryWorkspace, ROOT, type Files } from "../support/memoryWorkspace";

const CODE = { "src/billing/invoice.ts": "", "package.json": '{ "scripts": { "lint": "x" } }' };
const asFiles = (input: Files | string): Files => (typeof input === "string" ? { "CLAUDE.md": input } : input);

function changesOf(before: Files | string, after: Files | string): Difference[] {
  const [earlier, present] = [before, after].map((each) => projectOf(memoryWorkspace({ ...CODE, ...asFiles(each) })));
  return verify(earlier!, present!).changes;
}

/** A `!` marks one that fails. */
const fatesOf = (before: Files | string, after: Files | string): string[] =>
  changesOf(before, after).map(({ fate, fails }) => fate + (fails ? "!" : ""));

describe("verify", () => {
  it("lists nothing for another order, wrapping, markup or way of saving", () => {
    const before =
      "# Shop\n\nNever edit `db/`. Ask first, e.g. in chat.\n\n| a | b |\n|--|--|\n| 1 | 2 |\n\n不要修改\n这个文件。\n";
    const after =
      "\uFEFF不要修改这个文件。\n\na|b\n--|--\n1|2\n\n## Shop\n\n1. Ask first,\n   e.g. in chat\n\n> **Never** edit db/.\n";
    assert.deepEqual(fatesOf(before, after.replaceAll("\n", "\r\n")), []);
  });

  const EDITS: [before: string, after: string, fates: string][] = [
    ["Keep each function short.", "", "lost!"],
    ["When a test fails, rerun it once, then ask the user.", "", "lost!"],
    ["Secrets go in the vault.", "", "lost!"],
    ["Commits: sign each one.", "", "lost!"],
    ["## Style\n\n- Tabs, no spaces", "## Style", "lost!"],
    ["Never edit these:\n\n- `a.lock`\n- `b.lock`", "Never edit these:\n\n- `a.lock`", "lost!"],
    ["Don't:\n\n- squash merges\n\nDo:\n\n- rebase", "Don't:\n\nDo:\n\n- squash merges\n- rebase", "lost!"],
    ["Never push to the main branch.", "Push to the main branch.", "lost!"],
    ["Never commit without tests.", "Always run tests before a commit.", "reworded"],
    ["Never edit files in `db`.\n\nNever edit files in `vendor`.", "Never edit files in `vendor`.", "lost!"],
    ["You must squash commits.", "You may squash commits.", "lost!"],
    ["ALWAYS sign off commits.", "Optionally sign off commits.", "lost!"],
    ["Keep lines short where possible.", "Ideally, keep lines short.", "reworded"],
    ["<rules>\n- Use tabs\n- Ask before a release\n</rules>", "<rules>\n- Use tabs\n</rules>", "lost!"],
    ["Retry at most 3 times.", "Retry at most 30 times.", "lost!"],
    ["Retry at most 3 times.", "Retry at least 3 times.", "lost!"],
    ["Run the tests before you push.", "Run the tests after you push.", "lost!"],
    ["Run the tests before you push.", "Push after you run the tests.", "reworded"],
    ["Step 3: Retry at most 3 times.", "Step 2: Retry up to 3 times.", "reworded"],
    [
      "Never do any of the following:\n\n- Drop tables\n\nDo:",
      "Never do any of the following:\n\nDo:\n\n- Drop tables",
      "lost!",
    ],
    ["Don't forget:\n\n- Sign commits", "Don't forget:\n\nDo:\n\n- Sign commits", ""],
    ["Sanitize all user input.", "", "lost!"],
    ["N'utilisez pas de variables globales.", "", "lost!"],
    ["The shop opened in spring.", "", "removed"],
    ["The importer never deletes rows.", "", "removed"],
    ["- Run the linter: `npm run lint`", "", "removed"],
    ["The proxy listens on port 8443.", "", "lost!"],
    ["The board is at https://board.test/shop.", "", "lost!"],
    ["```sh\ndeployctl up # starts it\n```", "", "lost!"],
    ["It starts with `deployctl up`.", "```sh\ndeployctl up\n```", "reworded"],
    ["不要修改数据库迁移文件。", "必须修改数据库迁移文件。", "lost!"],
    ["テストを実行してください。", "", "lost!"],
    ["Nunca borres las migraciones antiguas.", "Siempre borres las migraciones antiguas.", "lost!"],
    ["Ne modifiez jamais les migrations.", "Modifiez toujours les migrations.", "lost!"],
    ["Verwende Tabs im Quelltext.", "", "lost!"],
    ["Никогда не удаляйте старые миграции.", "", "lost!"],
  ];
  for (const [before, after, fates] of EDITS) {
    it(`calls ${JSON.stringify(before)} to ${JSON.stringify(after)} ${fates}`, () => {
      assert.equal(fatesOf(`Hello.\n\n${before}\n`, `Hello.\n\n${after}\n`).join(), fates);
    });
  }

  describe("of an order that moves", () => {
    const ORDER = "Always store amounts as whole cents.\n";
    const rule = (glob: string): string => `---\npaths: ["${glob}"]\n---\n${ORDER}`;
    const MOVES: Record<string, [Files, string]> = {
      "into an import": [{ "CLAUDE.md": "@docs/a.md\n", "docs/a.md": ORDER }, ""],
      "to a rule for its paths": [{ ".claude/rules/a.md": rule("src/billing/**") }, "deferred"],
      "to a folder's own file": [{ "src/billing/CLAUDE.md": ORDER }, "deferred"],
      "to a rule that no file matches": [{ ".claude/rules/a.md": rule("billing-old/**") }, "deferred!"],
      "behind a link": [{ "CLAUDE.md": "See [amounts](docs/a.md).\n", "docs/a.md": ORDER }, "deferred!"],
      "to a skill": [{ ".claude/skills/a/SKILL.md": `---\nname: a\ndescription: Money.\n---\n${ORDER}` }, "deferred!"],
      "to a page that nothing links": [{ "docs/a.md": ORDER }, "lost!"],
      "into a comment that is not sent": [{ "CLAUDE.md": `<!-- ${ORDER} -->\n` }, "lost!"],
      "to a file that git ignores": [{ "CLAUDE.local.md": ORDER, ".gitignore": "*.local.md\n" }, "lost!"],
    };
    for (const [where, [files, fates]] of Object.entries(MOVES)) {
      it(`${where}: ${fates || "no change"}`, () =>
        assert.equal(fatesOf(ORDER, { "CLAUDE.md": "\n", ...files }).join(), fates));
    }

    it("judges each runtime by what it loads", () => {
      const shared = { "CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "\n" };
      const verdicts = (files: Files): string[] =>
        changesOf({ ...shared, "AGENTS.md": ORDER }, { ...shared, ...files }).map(
          ({ accounts, fate, fails }) => `${accounts.join()} ${fate} ${fails}`,
        );
      assert.deepEqual(verdicts({ ".claude/rules/a.md": ORDER }), ["codex lost true"]);
      assert.deepEqual(verdicts({ "src/AGENTS.md": ORDER, "src/CLAUDE.md": ORDER }), [
        "codex deferred true",
        "claude-code deferred false",
      ]);
    });

    it("loses it past a runtime's cut", () => {
      const padded = `${"Some words of filling.\n\n".repeat(1500)}${ORDER}`;
      assert.deepEqual(fatesOf({ "AGENTS.md": ORDER }, { "AGENTS.md": padded }), ["lost!"]);
    });
  });

  it("accounts for a skill's description", () => {
    const skill = (text: string): Files => ({ ".claude/skills/a/SKILL.md": `---\ndescription: ${text}\n---\nGo.\n` });
    const changes = changesOf(skill("Ships a release. Use it on Fridays."), skill("Ships a release."));
    assert.deepEqual(
      changes.map(({ fate, text, line }) => [fate, text, line]),
      [["removed", "Use it on Fridays.", 2]],
    );
  });

  it("lists any change to the words of any sentence, at its line", () => {
    const word = fc.constantFrom(..."never always use not the 40 4.5 `a/b.ts` unless tests über 测试 may".split(" "));
    const FORMS = ["@.", "- @", "1. **@**", "> @!", "## @", "```\n@\n```", "h|\n--|\n@|", "<p>\n@\n</p>", "Go. @."];
    const sentence = fc.record({
      words: fc.array(word, { minLength: 1, maxLength: 8 }),
      form: fc.constantFrom(...FORMS),
    });
    const edit = fc.record({ which: fc.nat(), at: fc.nat(), drops: fc.nat(2), adds: fc.array(word, { maxLength: 2 }) });
    fc.assert(
      fc.property(fc.array(sentence, { minLength: 1, maxLength: 6 }), edit, (sentences, { which, at, drops, adds }) => {
        const index = which % sentences.length;
        const { words } = sentences[index]!;
        const edited = words.toSpliced(at % words.length, drops, ...adds);
        fc.pre(edited.join("") !== words.join(""));
        const textWith = (own: string[]): string =>
          sentences
            .map(
              (each, n) => `${each.form.replace("@", `s${n}s ${(n === index ? own : each.words).join(" ")}`.trim())}\n`,
            )
            .join("\n");
        const before = textWith(words);
        const line = before.split("\n").findIndex((each) => each.includes(`s${index}s`)) + 1;
        assert.ok(changesOf(before, textWith(edited)).some((change) => change.line === line));
      }),
      { seed: 23, numRuns: 120 },
    );
  });

  it("pairs each of 5,000 reworded lines with its own", () => {
    const text = (verb: string): string =>
      Array.from({ length: 5000 }, (_, n) => `- Never ${verb} the table t${n}x by hand.\n`).join("");
    const changes = changesOf(text("change"), text("alter"));
    assert.equal(changes.filter(({ text: old, now }) => now === old.replace("change", "alter")).length, 5000);
  });
});

describe("putting a statement back", () => {
  const TEXT =
    "# Shop\n\nBe brief. Ask first. Sign commits.\n\n## Rules\n\n- Never edit `db/` by hand.\n- Use tabs.\n- Keep it short.\n\n" +
    "| Host | Port |\n| --- | --- |\n| a | 8443 |\n| b | 9443 |\n\n## Release\n\n```sh\ndeployctl up\n```\n\n## End\n\nBye.\n";
  const EDITS: [string, string][] = [
    ["Be brief. ", ""],
    [" Ask first.", ""],
    ["- Never edit `db/` by hand.\n", ""],
    ["- Keep it short.\n", ""],
    ["Never edit", "Always edit"],
    ["| a | 8443 |\n", ""],
    ["## Release\n\n```sh\ndeployctl up\n```\n\n", ""],
  ];
  for (const [from, to] of EDITS) {
    it(`restores ${JSON.stringify(from)}, with the file's line endings`, () => {
      const [path, edited] = [`${ROOT}/CLAUDE.md`, TEXT.replace(from, to).replaceAll("\n", "\r\n")];
      const changes = changesOf(TEXT, edited);
      const change = putBack(new SourceText(path, TEXT), new SourceText(path, edited), changes[0]!, changes);
      assert.equal(isHeldBack(change) ? change.heldBack : editedSource(change).raw, TEXT.replaceAll("\n", "\r\n"));
    });
  }
});
