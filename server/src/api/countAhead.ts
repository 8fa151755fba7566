import { layoutOf } from "../documents/frontmatter";
import { itemsFrom } from "../inventory/measures/fileItems";
import { bodyOf } from "../inventory/skills/skills";
import { inEach } from "../project/workspace";
import type { Counted, Size } from "../text/size";
import type { Tokenizer, TokenizerName } from "../text/tokenizers";
import type { CountJobs } from "../text/tokenizers/countWorker";
import { settingsFor } from "../project/settings";
import { Thread } from "../threads";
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
  const thread = new Thread<CountJobs>("countWorker");
  // Counting ahead is only a shortcut: what the thread does not answer is counted here.
  const unanswered = (): undefined => undefined;
  const jobs: { path: string; size: () => Size | undefined; counted: Promise<Counted | undefined> }[] = [];
  const ask = (path: string, text: string, { name }: Tokenizer, limit: number, size: () => Size | undefined): void => {
    const counted = thread.run("count", { text, tokenizer: name as TokenizerName, limit, exact }).catch(unanswered);
    jobs.push({ path, size, counted });
  };
  try {
    thread.run("load", settingsFor(workspace, skills[0]!).tokenizer.name as TokenizerName).catch(unanswered);
    // A body is found without a parse, so the thread has work at once.
    for (const path of skills) {
      const [source, { tokenizer, budgets }] = [workspace.read(path), settingsFor(workspace, path)];
      const [text, limit] = [source?.slice(layoutOf(source).body), budgets.skill_body.tokens];
      if (!text || (!exact && tokenizer.mostTokens(text) <= limit)) continue;
      ask(path, text, tokenizer, limit, () => bodyOf(workspace, path)?.size);
    }
    const asked = new Set<Size>();
    for (const path of exact ? files : []) {
      for (const { kind, size } of await workspace.settle(() => inEach(workspace, [path], itemsFrom))) {
        if (kind === "skill-body" || asked.has(size)) continue;
        asked.add(size);
        ask(path, size.text, size.tokenizer, Infinity, () => size);
      }
    }

    const lastJobs = new Map(jobs.map((job) => [job.path, job]));
    yield* files.filter((path) => !lastJobs.has(path));
    for (const job of jobs) {
      const counted = await job.counted;
      if (counted) job.size()?.learn(counted);
      if (lastJobs.get(job.path) === job) yield job.path;
    }
  } finally {
    void thread.stop();
  }
}
