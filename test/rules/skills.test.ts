import assert from "node:assert/strict";
import { check, findingsIn, itemsIn, memoryWorkspace, ROOT } from "../support/memoryWorkspace";
import { numberedLines, skillFile, staticContext } from "../support/samples";

const SKILL = "review/SKILL.md";
const checkSkill = (text: string): Promise<string[]> => check({ [SKILL]: text });
const messageOf = async (text: string, path = SKILL): Promise<string> =>
  (await findingsIn({ [path]: text }))[0]!.message;

describe("oversized-skill-body", () => {
  it("allows a body that equals its limit", async () => {
    assert.deepEqual(await checkSkill(skillFile(`\n\n${numberedLines(350)}`)), []);
  });

  it("sits on the first line past the budget", async () => {
    assert.deepEqual(await checkSkill(skillFile(`\n${numberedLines(360)}`)), [
      `error oversized-skill-body ${SKILL}:356 360/350 lines`,
    ]);
  });

  it("finds the line on which the tokens run out", async () => {
    // 99 words and a newline are 100 tokens.
    const body = `${Array<string>(99).fill("word").join(" ")}\n`.repeat(60);
    assert.deepEqual(await checkSkill(skillFile(body)), [`warning oversized-skill-body ${SKILL}:55 6000/5000 tokens`]);
  });

  it("says whose limit 350 is, outside OLAV only", async () => {
    const text = skillFile(numberedLines(351));
    assert.match(await messageOf(text), /351 lines, over the budget of 350 \(OLAV's limit; Agent Skills advises 500\)/);
    assert.doesNotMatch(await messageOf(text, `.olav/${SKILL}`), /advises/);
  });

  const clean = skillFile(numberedLines(351));
  for (const [form, text] of Object.entries({
    "a BOM": `\uFEFF${clean}`,
    CRLF: clean.replaceAll("\n", "\r\n"),
    CR: clean.replaceAll("\n", "\r"),
    "spaces after the fences": clean.replaceAll("---\n", "---  \n"),
  })) {
    it(`gives the same items and findings with ${form}`, async () => {
      assert.deepEqual(await itemsIn({ [SKILL]: text }), await itemsIn({ [SKILL]: clean }));
      assert.deepEqual(await checkSkill(text), await checkSkill(clean));
    });
  }

  it("reads skill.md as a skill, but not a page that happens to have the name", async () => {
    assert.equal((await check({ "review/skill.md": clean })).length, 1);
    assert.deepEqual(await itemsIn({ "docs/skill.md": numberedLines(400), "docs/agent.md": clean }), []);
  });
});

describe("static_context", () => {
  const withReference = (mode: string, lines: number): Promise<string[]> =>
    check({ [SKILL]: skillFile("Body.\n", staticContext(mode, "./a.txt")), "review/a.txt": numberedLines(lines) });

  it("gives each mode its own budget", async () => {
    assert.deepEqual(await withReference("always", 200), []);
    assert.deepEqual(await withReference("always", 201), [`error oversized-reference ${SKILL}:5 201/200 lines`]);
    assert.deepEqual(await withReference("ON_INTENT", 501), [`error oversized-reference ${SKILL}:5 501/500 lines`]);
    assert.deepEqual(await withReference("lazy", 9000), []);
  });

  it("counts an unknown mode as always, and suggests the nearest", async () => {
    assert.deepEqual(await withReference("lasy", 201), [
      `error oversized-reference ${SKILL}:5 201/200 lines`,
      `warning unknown-context-mode ${SKILL}:6`,
    ]);
    assert.match(await messageOf(skillFile("", "static_context_mode: lasy\n")), /Did you mean lazy\?/);
  });

  for (const entry of ["a.md", "$ref:./a.md", "$ref: ./a.md", 'path: "$ref:a.md"', "{ path: .\\a.md }"]) {
    it(`reads the entry ${entry}`, async () => {
      const items = await itemsIn({ [SKILL]: skillFile("", `static_context:\n  - ${entry}\n`), "review/a.md": "A\n" });
      assert.deepEqual(
        items.map(({ kind, path, load }) => [kind, path, load]),
        [
          ["skill-listing", SKILL, "always"],
          ["skill-body", SKILL, "always"],
          ["reference", "review/a.md", "always"],
        ],
      );
    });
  }

  it("names why a reference cannot be read", async () => {
    const findings = await findingsIn({
      [SKILL]: skillFile("", staticContext("lazy", "gone.md", "folder", "image.png")),
      "review/folder/a.md": "",
      "review/image.png": Buffer.from([137, 80, 0, 0]),
    });
    assert.deepEqual(
      findings.map(({ rule, severity, message }) => [rule, severity, /: (.*?)\./.exec(message)![1]]),
      ["no such file or folder", "it is a folder", "it is binary, or not saved as UTF-8"].map((cause) => [
        "missing-reference",
        "error",
        cause,
      ]),
    );
  });

  for (const [keys, line] of [
    ["static_context: a.md\n", 4],
    ["static_context:\n  path: a.md\n", 4],
    ["static_context:\n  - file: a.md\n", 5],
    ["static_context:\n  - path: a.md\n    mode: lazy\n", 6],
  ] as const) {
    it(`refuses the shape ${JSON.stringify(keys)}`, async () => {
      assert.deepEqual(await check({ [SKILL]: skillFile("", keys), "review/a.md": "" }), [
        `error invalid-frontmatter ${SKILL}:${line}`,
      ]);
    });
  }
});

describe("linked references", () => {
  const references = async (body: string): Promise<string[]> =>
    (await itemsIn({ [SKILL]: skillFile(body), "review/references/a b.md": "A\n", "review/references/x.md": "X\n" }))
      .filter(({ kind }) => kind === "reference")
      .map(({ path, load }) => `${path} ${load}`);

  for (const body of [
    "See `references/x.md`.",
    "Run `cat ${CLAUDE_SKILL_DIR}/references/x.md`.",
    "See `references\\x.md`.",
    "See `review/references/x.md`.",
    "[One](references/x.md#part) and [two](./references/x.md 'Title')",
    "[One][x]\n\n[x]: references/x.md",
  ]) {
    it(`counts the file of ${JSON.stringify(body)} once, as lazy`, async () => {
      assert.deepEqual(await references(body), ["review/references/x.md lazy"]);
    });
  }

  it("takes all that is in the backticks for a path, but not a file of the project around", async () => {
    const names = ["API guide.md", "app.properties", "bin/run", "cafe\u0301.md"];
    const files = Object.fromEntries(names.map((name) => [`review/${name}`, "A\n"]));
    const body = [...names, "package.json"].map((name) => `\`${name}\``).join(", ");
    const items = await itemsIn({ ...files, [SKILL]: skillFile(body), "package.json": "{}" });
    assert.deepEqual(
      items.filter(({ kind }) => kind === "reference").map(({ name }) => name),
      names,
    );
  });

  it("follows .. from where a linked skill really is", async () => {
    const workspace = memoryWorkspace({
      "/library/review/SKILL.md": skillFile("[A](../a.md) [B](../gone.md)\n", staticContext("always", "../a.md")),
      "/library/a.md": numberedLines(201),
    });
    workspace.fileSystem.symlinkSync("/library/review", `${ROOT}/review`);
    assert.deepEqual(await check(workspace), [
      `error oversized-reference ${SKILL}:5 201/200 lines`,
      `warning missing-reference ${SKILL}:8`,
    ]);
  });

  it("decodes a destination", async () => {
    assert.deepEqual(await references("[A](references/a%20b.md) [A](<references/a b.md>)"), [
      "review/references/a b.md lazy",
    ]);
  });

  it("warns of a link to nothing", async () => {
    assert.deepEqual(await checkSkill(skillFile("\nSee [the guide](references/guide.md).\n")), [
      `warning missing-reference ${SKILL}:6`,
    ]);
  });

  it("takes no example for a missing reference", async () => {
    const body = [
      "Write `docs/plan.md`, with [text](url), [a](path/to/file.md), [b]({slug}.md), [c](wiki/page), [d](/site/x.md).",
      "[www.example.com](https://example.com/a.md) [top](#top) [folder](assets) ![logo](assets/logo.png)",
      "[From the root](docs/real.md)\n\n```md\n[e](gone.md)\n```\n\n<!-- [f](gone.md) -->",
    ].join("\n");
    const files = { "review/assets/logo.png": Buffer.from([0]), "docs/real.md": "" };
    assert.deepEqual(await check({ [SKILL]: skillFile(body), ...files }), []);
  });
});

describe("frontmatter", () => {
  it("names a colon in the description, and still measures everything else", async () => {
    const text = skillFile(numberedLines(351), staticContext("always", "gone.md"), "Ship it: build and tag");
    assert.deepEqual(await checkSkill(text), [
      `error invalid-frontmatter ${SKILL}:3`,
      `error missing-reference ${SKILL}:5`,
      `error oversized-skill-body ${SKILL}:358 351/350 lines`,
    ]);
    assert.match(await messageOf(text), /colon in the unquoted description/);
  });

  it("points at a # that cuts the description", async () => {
    const [finding] = await findingsIn({ [SKILL]: skillFile("", "", "Post to the #ops channel") });
    assert.deepEqual([finding!.rule, finding!.source.slice(finding!.span)], ["truncated-description", "#ops channel"]);
  });

  for (const description of [
    '"Post to #ops" # note',
    "Write C# code",
    "|\n  Post to #ops",
    "Fine.\n# note",
    "Fine.\n# note\nwhen to use: x",
    "Fine.\n标签: x # note",
  ]) {
    it(`sees no cut in ${JSON.stringify(description)}`, async () => {
      assert.deepEqual(await checkSkill(skillFile("", "", description)), []);
    });
  }

  it("blames no unknown key", async () => {
    assert.deepEqual(await checkSkill(skillFile("", "model: opus\nallowed-tools: Read, Bash(git *)\n")), []);
  });

  it("measures a description that brackets turn into a list", async () => {
    assert.deepEqual(await checkSkill(skillFile("", "", `[${"d".repeat(1023)}]`)), [
      `error oversized-description ${SKILL}:3 1025/1024 chars`,
    ]);
  });

  it("measures a description in code points", async () => {
    assert.deepEqual(await checkSkill(skillFile("", "", "😀".repeat(1024))), []);
    assert.deepEqual(await checkSkill(skillFile("", "", "😀".repeat(1025))), [
      `error oversized-description ${SKILL}:3 1025/1024 chars`,
    ]);
  });

  const aliasBomb = ["a: &a0 [x, x, x, x]"]
    .concat(Array.from({ length: 20 }, (_, n) => `a${n}: &a${n + 1} [${Array<string>(9).fill(`*a${n}`).join()}]`))
    .join("\n");
  for (const [text, cause] of [
    ["---\nname: review\nBody.\n", /never closes/],
    [`---\nname: review${"\n".repeat(200_000)}Body.\n`, /frontmatter never closes/],
    ["\n---\nname: review\n---\nBody.\n", /must start on the first line/],
    ["---js\n{ name: process.exit(9) }\n---\nBody.\n", /must be YAML, not "js"/],
    ["---\n- a\n---\nBody.\n", /must be a mapping/],
    ["---\nname: a\nname: b\n---\nBody.\n", /must be unique/],
    ["---\nname: a\ndescription:Does it\n---\nBody.\n", /put a space after the colon/],
    ["---\ndescription: |\nDoes it\n---\nBody.\n", /indent it to continue/],
    ["---\ntools:\n\t- a\n---\nBody.\n", /no tab in an indent/],
    ["---\nargument-hint: [a] [b]\n---\nBody.\n", /"argument-hint" is not valid YAML/],
    ["---\nname: a\n----\nBody.\n", /must hold only "---"/],
    [`---\n${aliasBomb}\n---\nBody.\n`, /alias/],
    [`---\na: ${"[".repeat(50_000)}\n---\nBody.\n`, /nested too deeply/],
    [`---\n${"- ".repeat(50_000)}x\n---\nBody.\n`, /is nested too deeply/],
  ] as const) {
    it(`says ${cause.source}`, async () => {
      assert.match(await messageOf(text), cause);
      assert.ok((await itemsIn({ [SKILL]: text })).some(({ kind, tokens }) => kind === "skill-body" && tokens > 0));
    });
  }

  it("accepts empty frontmatter, and none", async () => {
    assert.deepEqual(await check({ "a/SKILL.md": "---\n---\nBody.\n", "b/SKILL.md": "", "c/SKILL.md": "Body." }), []);
  });
});

describe("unreadable-file", () => {
  it("names a skill saved as UTF-16, and checks the others", async () => {
    const files = { "a/SKILL.md": Buffer.from(skillFile(), "utf16le"), [SKILL]: skillFile(numberedLines(351)) };
    assert.deepEqual(await check(files), [
      "error unreadable-file a/SKILL.md:1",
      `error oversized-skill-body ${SKILL}:355 351/350 lines`,
    ]);
  });

  for (const [body, limit] of [
    ["- ".repeat(100_000) + "deep", /limit of 100 levels/],
    ["[a](b) ".repeat(100_000), /limit of 5,000 links/],
  ] as const) {
    it(`names the ${limit.source}, and still measures the body`, async () => {
      const files = { [SKILL]: skillFile(`[x](gone.md)\n\n${body}`) };
      assert.match((await findingsIn(files))[0]!.message, limit);
      assert.ok((await itemsIn(files)).some(({ kind }) => kind === "skill-body"));
    });
  }

  it("names a folder that cannot be listed, and a runtime's settings that do not parse", async () => {
    const workspace = memoryWorkspace({ "sealed/a/SKILL.md": "", ".codex/config.toml": "a = 1\nb = \n" });
    workspace.fileSystem.chmodSync(`${ROOT}/sealed`, 0o111);
    assert.deepEqual(await check(workspace), [
      "warning unreadable-file .codex/config.toml:2",
      "warning unreadable-file sealed:1",
    ]);
  });

  it("names a skill saved as Latin-1", async () => {
    const [finding] = await findingsIn({ [SKILL]: Buffer.from(skillFile("Café.\n"), "latin1") });
    assert.match(finding!.message, /not saved as UTF-8/);
  });

  for (const [name, data] of Object.entries({
    "a line of data": '{"user_id":1,"tags":[2]},'.repeat(3000),
    "many lines with pipes": numberedLines(3000, "first_name | last_name |"),
  })) {
    it(`finds a broken link before and inside ${name}`, async () => {
      const findings = await check({ [SKILL]: skillFile(`[a](a.md)\n\n${data} [b](b.md)\n`) });
      assert.equal(findings.filter((finding) => finding.includes("missing-reference")).length, 2);
    });
  }

  it("names the limit of size", async () => {
    const workspace = memoryWorkspace({ [SKILL]: "" });
    workspace.setBuffer(`${ROOT}/${SKILL}`, "a".repeat(17 * 1024 * 1024));
    assert.match((await findingsIn(workspace))[0]!.message, /limit of 16 MiB/);
  });
});
