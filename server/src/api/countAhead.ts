import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { bodyOf } from "../inventory/skills";
import { layoutOf } from "../documents/frontmatter";
import { packageFile } from "../packageFiles";
import type { Overflow } from "../text/tokenizers";
import { settingsFor } from "../workspace/settings";
import type { CountJob } from "../text/tokenizers/countWorker";
import type { Project } from "./project";

/** With fewer, starting a thread costs more than it saves. */
const FEWEST_SKILLS = 30;

/**
 * Gives a project's files, each once its body has been tokenised on the second core. Those that need no count
 * come first, so the caller works on them meanwhile. Without `exact`, a body is only tested against its budget.
 */
export async function* countedAhead({ workspace, files }: Project, exact: boolean): AsyncGenerator<string> {
  const skills = files.filter((path) => path.endsWith("/SKILL.md"));
  if (skills.length < FEWEST_SKILLS) return yield* files;
  const { tokenizer } = settingsFor(workspace, skills[0]!);
  const worker = new Worker(packageFile("dist/countWorker.js"), { workerData: tokenizer.name });
  const results = on(worker, "message");
  try {
    const limits = new Map<string, number>();
    for (const path of skills) {
      const [source, settings] = [workspace.read(path), settingsFor(workspace, path)];
      if (!source || settings.tokenizer !== tokenizer) continue;
      const [text, limit] = [source.slice(layoutOf(source).body), exact ? 0 : settings.budgets.skill_body.tokens];
      if (Buffer.byteLength(text) <= limit) continue;
      worker.postMessage({ text, limit } satisfies CountJob);
      limits.set(path, limit);
    }
    yield* files.filter((path) => !limits.has(path));
    for (const [path, limit] of limits) {
      const [overflow] = (await results.next()).value as [Overflow | undefined];
      bodyOf(workspace, path)?.size.learn(limit, overflow);
      yield path;
    }
  } finally {
    void worker.terminate();
  }
}
