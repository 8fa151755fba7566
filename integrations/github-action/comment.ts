export interface PullRequest {
  api: string;
  /** "owner/name". */
  repository: string;
  number: number;
  token: string;
}

interface Comment {
  id: number;
  body?: string;
  user: { login: string; type: string } | null;
}

const PAGE = 100;

/** Keeps one comment for each project up to date. None is started to say that nothing changed. */
export async function keepComment(
  { api, repository, number, token }: PullRequest,
  project: string,
  report: string,
): Promise<void> {
  async function ask<Answer>(method: string, route: string, body?: object): Promise<Answer> {
    const headers = {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      "user-agent": "context-budget",
    };
    const response = await fetch(api + route, {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    if (!response.ok) throw new Error(`GitHub answered ${response.status}`);
    return (await response.json()) as Answer;
  }

  const [mark, issues] = [`<!-- context-budget ${encodeURIComponent(project)} -->`, `/repos/${repository}/issues`];
  // A workflow's own token has no user, and writes as a bot.
  const self = await ask<{ login: string }>("GET", "/user").catch(() => undefined);
  const isOurs = ({ body, user }: Comment): boolean =>
    !!body?.startsWith(mark) && (self ? user?.login === self.login : user?.type === "Bot");
  const body = `${mark}\n${report}`;
  for (let page = 1; ; page++) {
    const comments = await ask<Comment[]>("GET", `${issues}/${number}/comments?per_page=${PAGE}&page=${page}`);
    const ours = comments.find(isOurs);
    if (ours) return ask("PATCH", `${issues}/comments/${ours.id}`, { body });
    if (comments.length < PAGE) break;
  }
  if (!/^No change since /m.test(report)) await ask("POST", `${issues}/${number}/comments`, { body });
}
