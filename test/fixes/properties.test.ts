import assert from "node:assert/strict";
import { posix } from "node:path";
import { GFM, parser } from "@lezer/markdown";
import fc from "fast-check";
import GithubSlugger from "github-slugger";
import { fixAnyhow, SKILL } from "../support/fixing";
import { check } from "../support/memoryWorkspace";
import { skillFile } from "../support/samples";

const RUNS = { seed: 4, numRuns: Number(process.env.PROPERTY_RUNS ?? 120) };
const TITLES = ["Examples", "Workflow", "Rules", "Notes", "API reference", "Step 1: Read", "Übersicht", "`a<b>` [x]"];

/** Each `@` becomes a word that no other block has. */
const block = fc.oneof(
  fc
    .tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom(...TITLES))
    .map(([level, title]) => `${"#".repeat(level)} ${title}\n\n@`),
  fc.constantFrom(...TITLES).map((title) => `${title}\n---\n\n@`),
  fc
    .tuple(
      fc.constantFrom("@\n", "- @\n  more @\n", "> @\n", "1. @\n   ```\n   # @\n   ```\n"),
      fc.integer({ min: 1, max: 12 }),
    )
    .map(([lines, count]) => lines.repeat(count).trimEnd()),
  fc.constantFrom(
    "````md\n## @\n\n```\n[a](run.py)\n```\n@\n````",
    "~~~\n@\n\n@\n~~~",
    "| a | b |\n| - | - |\n| @ | [@](run.py) |\n| @ | @ |",
    "<details>\n\n@\n\n@\n\n</details>",
    "See [@](run.py), ![@](./img/a.png) and [@](references/old.md).",
    "See [@](#examples), [@](#notes-1) and [@](SKILL.md#rules).",
    "See [@][one] and [@][Two].",
    "[one]: run.py",
    "[one]: img/a.png",
    "[two]: #notes",
    "Use $ARGUMENTS @",
    "---",
  ),
);
const body = fc.array(block, { minLength: 15, maxLength: 50 }).map((blocks) => {
  let count = 0;
  return `Start.\n\n${blocks.join("\n\n").replaceAll("@", () => `w${++count}w`)}\n`;
});
const OTHERS = { "review/run.py": "", "review/img/a.png": "", "review/references/old.md": "" };
const configured = (lines: number): Record<string, string> => ({
  ...OTHERS,
  "context-budget.yaml": `budgets: { skill_body: { lines: ${lines}, tokens: ${lines * 12} } }`,
});

function nodesIn(text: string, pattern: RegExp): { text: string; after: string }[] {
  const nodes: { text: string; after: string }[] = [];
  parser
    .configure(GFM)
    .parse(text)
    .iterate({
      enter: ({ name, from, to }) =>
        void (pattern.test(name) && nodes.push({ text: text.slice(from, to), after: text.slice(to) })),
    });
  return nodes;
}

/** From each link's text to where it leads: a file, or the first word under a heading if that is still there. */
function destinations(files: Record<string, string>): Map<string, string | undefined> {
  const bodyOf = (path: string): string => files[path]!.replace(/^---\n[^]*?\n---\n/, "");
  const headingAt = (path: string, id: string): string | undefined => {
    const slugger = new GithubSlugger();
    const title = (text: string): string => text.replace(/^#+ |\n-+$/g, "");
    const heading = nodesIn(bodyOf(path), /Heading/).find(({ text }) => slugger.slug(title(text)) === id);
    const pointed = /^\s*Read \[.*?\]\((.*?)\)/.exec(heading?.after ?? "")?.[1];
    return /w\d+w/.exec(
      pointed ? files[posix.join(posix.dirname(path), pointed)]!.replace(/^\[.*/gm, "") : (heading?.after ?? ""),
    )?.[0];
  };
  const found = new Map<string, string | undefined>();
  for (const path of Object.keys(files).filter((name) => name.endsWith(".md"))) {
    const definitions = nodesIn(bodyOf(path), /^LinkReference$/).map(({ text }) => text);
    for (const [, word, inline, label] of files[path]!.matchAll(/\[(w\d+w)\](?:\((.*?)\)|\[(\w+)\])/g)) {
      const url = inline ?? definitions.find((text) => text.startsWith(`[${label!.toLowerCase()}]`))?.split(" ")[1];
      const [file, id] = url?.split("#") ?? [];
      const target = file ? posix.join(posix.dirname(path), file) : path;
      found.set(word!, url && (id ? headingAt(target, id) : target));
    }
  }
  return found;
}

describe("the automatic fix, on generated Markdown", () => {
  it("fits or changes nothing, conserves text, blocks and links, and has nothing to do a second time", async () => {
    let fixes = 0;
    const keys = fc.constantFrom("", "static_context_mode: lazy\n");
    await fc.assert(
      fc.asyncProperty(body, fc.integer({ min: 30, max: 90 }), keys, async (text, lines, mode) => {
        const before = { [SKILL]: skillFile(text, mode), ...configured(lines) };
        const { files, changes, heldBack, workspace } = await fixAnyhow(before);
        if (heldBack.length > 0) assert.match(heldBack.join(), /^No move brings it within/);
        if (changes.length === 0) return assert.deepEqual(files, before);
        fixes++;
        assert.deepEqual(await check(workspace), []);

        const all = Object.values(files).join("\n");
        for (const [word] of text.matchAll(/w\d+w/g)) assert.ok(all.includes(word), `${word} is lost`);
        for (const node of nodesIn(text, /FencedCode|List$|Blockquote/)) assert.ok(all.includes(node.text), node.text);
        for (const file of Object.values(files))
          assert.equal(file.split("<details>").length, file.split("</details>").length);
        assert.equal(files[SKILL]!.split("$ARGUMENTS").length, text.split("$ARGUMENTS").length);
        const now = destinations(files);
        for (const [word, target] of destinations(before))
          if (target) assert.equal(now.get(word), target, `link ${word}`);
        assert.deepEqual((await fixAnyhow(files)).files, files);
      }),
      RUNS,
    );
    assert.ok(fixes > RUNS.numRuns / 2, `only ${fixes} bodies were fixed`);
  });

  it("loses no word of scrambled markup, and never fails on it", async () => {
    const marks = [
      "\n",
      "\n",
      "\n\n",
      "\n\n",
      "\r",
      "\t",
      "    ",
      "# ",
      "## ",
      "- ",
      "> ",
      "```",
      "---",
      "===",
      "|",
      "<a>",
      "</a>",
    ];
    const inline = [
      "[",
      "]",
      "(",
      ")",
      "]: ",
      "[^",
      "#",
      "`",
      "**",
      "\\",
      "<!--",
      "-->",
      '<img src="',
      '">',
      "%",
      "😀",
      "@",
      "@",
      "@",
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...marks, ...inline), { minLength: 300, maxLength: 600 }),
        async (pieces) => {
          let count = 0;
          const text = `Start.\n\n${pieces.join("").replaceAll("@", () => `w${++count}w`)}`;
          const { files, heldBack } = await fixAnyhow({ [SKILL]: skillFile(text), ...configured(30) });
          for (const reason of heldBack) assert.match(reason, /^No move brings it within/);
          const all = Object.values(files).join("\n");
          for (const [word] of text.matchAll(/w\d+w/g)) assert.ok(all.includes(word), `${word} is lost`);
        },
      ),
      RUNS,
    );
  });
});
