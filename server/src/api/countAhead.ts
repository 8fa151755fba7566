import { on } from "node:events";
import { Worker } from "node:worker_threads";
import { layoutOf } from "../documents/frontmatter";
import { unlessUnreadable } from "../errors";
import { itemsFrom } from "../inventory/measures/fileItems";
import { bodyOf } from "../inventory/skills/skills";
import { packageFile } from "../packageFiles";
import type { Counted, Size } from "../text/size";
import type { Tokenizer, TokenizerName } from "../text/tokenizers";
import type { CountJob, CountSettings } from "../text/tokenizers/countWorker";
import { settingsFor } from "../project/settings";
import type { Project } from "./project";

/** With fewer, starting a thread costs more than it saves. */
const FEWEST_SKILLS = 30;

/**
 * Gives a project's files, each once its texts have been tokenised on the second core. Those that need no count
 * come first, so the caller works on them meanwhile. Without `exact`, only a body is tested against its budget.
 */
export async function* countedAhead({ workspace, files }: Project, exact: boolean): AsyncGenerator<string> {
  const skills = files.filter((path) => path.endsWith("/SKILL.md"));
  if (skills.length < FEWEST_SKILLS) return yield* files;
  const first = settingsFor(workspace, skills[0]!).tokenizer.name as TokenizerName;
  const worker = new Worker(packageFile("dist/countWorker.js"), {
    workerData: { first, exact } satisfies CountSettings,
  });
  const results = on(worker, "message");
  const jobs: { path: string; size: () => Size | undefined }[] = [];
  const ask = (path: string, text: string, { name }: Tokenizer, limit: number, size: () => Size | undefined): void => {
    worker.postMessage({ text, tokenizer: name as TokenizerName, limit } satisfies CountJob);
    jobs.push({ path, size });
  };
  try {
    // A body is found without a parse, so the thread has work at once.
    for (const path of skills) {
      const [source, { tokenizer, budgets }] = [workspace.read(path), settingsFor(workspace, path)];
      const [text, limit] = [source?.slice(layoutOf(source).body), budgets.skill_body.tokens];
      if (!text || (!exact && tokenizer.mostTokens(text) <= limit)) continue;
      ask(path, text, tokenizer, limit, () => bodyOf(workspace, path)?.size);
    }
    const asked = new Set<Size>();
    for (const path of exact ? files : []) {
      for (const { kind, size } of (await workspace.settle(() => unlessUnreadable(() => itemsFrom(workspace, path)))) ??
        []) {
        if (kind === "skill-body" || asked.has(size)) continue;
        asked.add(size);
        ask(path, size.text, size.tokenizer, Infinity, () => size);
      }
    }

    const lastJobs = new Map(jobs.map((job) => [job.path, job]));
    yield* files.filter((path) => !lastJobs.has(path));
    for (const job of jobs) {
      const [counted] = (await results.next()).value as [Counted];
      job.size()?.learn(counted);
      if (lastJobs.get(job.path) === job) yield job.path;
    }
  } finally {
    void worker.terminate();
  }
}
