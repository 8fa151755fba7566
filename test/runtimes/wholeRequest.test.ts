// The whole first request of each real runtime, under a user's settings and home folder.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as TOML from "smol-toml";
import { followLatestSessions } from "../../server/src/api/latestSessions";
import { basePartsOf } from "../../server/src/inventory/accounts/base";
import { settingsFileOf } from "../../server/src/inventory/readers/layers";
import { readerOf } from "../../server/src/inventory/readers/readers";
import type { HideableKind, SettingChange } from "../../server/src/runtimes/runtime";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { totalOf } from "../../shared/src/items";
import { scratchFolder } from "../support/scratch";
import { assertAgrees, opened } from "./support/agreement";
import { withChange } from "./support/changes";
import { firstRequest } from "./support/firstRequest";
import { committedProject, launch } from "./support/launch";
import { MARKER_PROJECTS } from "./support/markerProjects";
import { startScriptedModel } from "./support/scriptedModel";
import { USERS, type User } from "./support/users";

function layOut({ project: files = {}, home: homeFiles = {}, worktree }: User): { project: string; home: string } {
  const [top, home] = [committedProject(files, {}, worktree), scratchFolder()];
  for (const [file, text] of Object.entries(homeFiles)) {
    write(path.join(home, file.replace("PROJECT", top.replace(/\W/g, "-"))), text.replaceAll("HOME", home));
  }
  return { project: path.join(top, worktree ?? ""), home };
}

function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

for (const runtime of RUNTIMES) {
  const { id, title, base, hiding } = runtime;
  if (!base) continue;
  describe(`the whole request of ${title}`, () => {
    async function agreed(project: string, home: string): Promise<string> {
      const { account } = opened(project, id, { home });
      const request = await firstRequest(id, project, { home });
      assertAgrees(account, request);
      return request;
    }

    for (const [name, user] of Object.entries(USERS[id]!)) {
      it(`with ${name}`, async () => {
        const { project, home } = layOut(user);
        await agreed(project, home);
      });
    }

    it("with all that we say settings can hide", async () => {
      const skill = "---\nname: ours\ndescription: MARK_skill\n---\n";
      const files = {
        ...MARKER_PROJECTS["commands and subagents"]!.files,
        ".agents/skills/ours/SKILL.md": skill,
        ".claude/skills/ours/SKILL.md": skill,
      };
      const { project, home } = layOut({ project: files });
      const { account } = opened(project, id, { home });
      const reader = account.reader!;
      const listed = account.standing.flatMap(({ kind, name, size, source }) => {
        const change =
          kind.endsWith("-listing") &&
          hiding!.settingFor(kind.replace("-listing", "") as HideableKind, name, reader, source.path);
        return change ? { change, markers: size.text.match(/MARK_\w+/g) ?? [] } : [];
      });
      const changes: SettingChange[] = [
        ...listed.map(({ change }) => change),
        ...account.baseParts!.flatMap(({ isEssential, hiddenBy }) => (!isEssential && hiddenBy) || []),
      ];
      // A key for a whole tool goes last, since it takes the place of the keys below it.
      changes.sort((a, b) => b.path.length - a.path.length);
      const file = settingsFileOf(reader, "user")!;
      write(file, (file.endsWith(".toml") ? TOML : JSON).stringify(changes.reduce(withChange, {})));

      const request = await agreed(project, home);
      assert.deepEqual(
        listed.flatMap(({ markers }) => markers).filter((marker) => request.includes(marker)),
        [],
      );
      assert.deepEqual(
        opened(project, id, { home }).account.baseParts!.filter((part) => !part.isEssential && part.hiddenBy),
        [],
      );
    });

    if (id !== "claude-code" && id !== "codex") return;
    it("as the latest session records it", async () => {
      const { project, home } = layOut({});
      const model = await startScriptedModel(
        () => "Done.",
        () => 10_000,
      );
      await launch(id, { url: model.url, project, prompt: "hi" }, [], { home }).ended.finally(() => model.close());
      const { workspace, account } = opened(project, id, { home });
      await followLatestSessions(workspace);
      const reader = readerOf(workspace, runtime, project, true);
      const { version, recorded } = workspace.options.latestSessions![reader.key]!;
      assert.deepEqual([version, recorded?.model], [base.measured.version, runtime.model]);
      const { tokens } = totalOf(basePartsOf(workspace, reader)!);
      assert.ok(Math.abs(tokens - account.base!) < 0.02 * tokens, `${tokens} recorded, and ${account.base} measured`);
    });
  });
}
