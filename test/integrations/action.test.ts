import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json, text } from "node:stream/consumers";
import { packageFile } from "../../server/src/packageFiles";
import { commit, git, write } from "../support/repository";
import { numberedLines } from "../support/samples";
import { scratchFolder } from "../support/scratch";

interface Comment {
  id: number;
  body: string;
  user: { login: string; type: string };
}

const BOT = { login: "github-actions[bot]", type: "Bot" };

/** GitHub's issue comments as its REST documentation has them, for a workflow's token. */
async function mockGitHub(comments: Comment[], mayWrite: boolean): Promise<{ url: string; close(): void }> {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, "http://localhost");
    const answer = (status: number, body: unknown): void => void response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== "Bearer token") return answer(401, { message: "Bad credentials" });
    if (pathname === "/user" || (request.method !== "GET" && !mayWrite))
      return answer(403, { message: "Resource not accessible by integration" });
    const [isList, id] = [
      pathname === "/repos/shop/books/issues/7/comments",
      /^\/repos\/shop\/books\/issues\/comments\/(\d+)$/.exec(pathname)?.[1],
    ];
    const [size, page] = [
      Math.min(100, Number(searchParams.get("per_page") ?? 30)),
      Number(searchParams.get("page") ?? 1),
    ];
    if (isList && request.method === "GET") return answer(200, comments.slice(size * (page - 1), size * page));
    void json(request).then((sent) => {
      const { body } = sent as { body: string };
      if (isList && request.method === "POST")
        return answer(201, comments[comments.push({ id: comments.length, body, user: BOT }) - 1]);
      return id && request.method === "PATCH"
        ? answer(200, Object.assign(comments[Number(id)]!, { body }))
        : answer(404, {});
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A branch that adds so many lines of rules, on a base that has moved on. Checked out as Actions does: one commit deep. */
function checkout(lines: number, isMerged = true): string {
  const origin = commit(scratchFolder({ "CLAUDE.md": "Be brief.\n" }));
  git(origin, "checkout", "--quiet", "-b", "work");
  for (const step of [1, 2, 3]) {
    write(origin, `${step}.txt`, "");
    if (lines > 0) write(origin, ".claude/rules/new.md", numberedLines(lines, "rule"));
    commit(origin);
  }
  git(origin, "checkout", "--quiet", "main");
  write(origin, ".claude/rules/theirs.md", numberedLines(150, "their point"));
  git(commit(origin), "checkout", "--quiet", "-b", "merge");
  git(origin, "merge", "--quiet", "--no-edit", "work");
  const clone = scratchFolder();
  git(clone, "clone", "--quiet", "--depth=1", `--branch=${isMerged ? "merge" : "work"}`, `file://${origin}`, ".");
  return clone;
}

async function runAction(
  cwd: string,
  comments: Comment[],
  mayWrite = true,
): Promise<{ status: unknown; log: string; summary: string }> {
  const [github, runner] = [
    await mockGitHub(comments, mayWrite),
    scratchFolder({ event: '{ "pull_request": { "number": 7 } }', summary: "" }),
  ];
  const env = {
    ...{ PATH: process.env.PATH, TOKEN: "token", MAX_GROWTH: "200", MAX_WARNINGS: "", PROJECT: ".", COMMENT: "true" },
    ...{ GITHUB_API_URL: github.url, GITHUB_REPOSITORY: "shop/books", GITHUB_BASE_REF: "main" },
    ...{ GITHUB_EVENT_PATH: `${runner}/event`, GITHUB_STEP_SUMMARY: `${runner}/summary` },
  };
  const action = spawn(process.execPath, [packageFile("dist/action.js")], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [log, [status]] = await Promise.all([text(action.stdout), once(action, "exit") as Promise<unknown[]>]);
  github.close();
  return { status, log, summary: fs.readFileSync(`${runner}/summary`, "utf8") };
}

describe("the GitHub Action", () => {
  it("fails growth on a shallow checkout, and keeps one comment of its own among many", async () => {
    const marked = "<!-- context-budget . -->\nCopied.";
    const others = Array.from({ length: 120 }, (_, id) =>
      id % 2 ? { id, body: "Coverage.", user: BOT } : { id, body: marked, user: { login: "author", type: "User" } },
    );
    const comments = structuredClone(others);
    const { status, log } = await runAction(checkout(100), comments);
    assert.equal(status, 1);
    assert.match(log, /^::error file=\.claude\/rules\/new\.md,.*title=context-growth::/m);
    assert.match(comments[120]!.body, /new\.md` \| Claude Code \| \+500/);
    assert.equal((await runAction(checkout(0), comments)).status, 0);
    assert.deepEqual([comments.length, comments.slice(0, 120)], [121, others]);
    assert.match(comments[120]!.body, /No change since/);
  });

  it("judges an unmerged branch by its own commits, and starts no comment to say that nothing changed", async () => {
    const comments: Comment[] = [];
    assert.deepEqual([(await runAction(checkout(0, false), comments)).status, comments], [0, []]);
  });

  it("gives a fork's pull request its verdict and a summary", async () => {
    const { status, log, summary } = await runAction(checkout(10), [], false);
    assert.equal(status, 0);
    assert.match(log, /^::notice::The report is in the job's summary.*403/m);
    assert.match(summary, /new\.md` \| Claude Code \| \+50 /);
  });
});
