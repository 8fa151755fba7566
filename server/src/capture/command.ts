import { listed, quantity } from "../../../shared/src/format";
import { CAPTURE_VERSION, type CapturedRequest } from "../documents/captureFile";
import { InputError } from "../errors";
import { relative, resolve } from "../files/paths";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import { standingPartOf, userMessagesOf } from "./apis/api";
import { envFilesAround, type Variables } from "./envFiles";
import { originOf, pathForCommand } from "./naming";
import { relay } from "./output";
import { deadline, type CaptureHost, type CapturePlan } from "./plan";
import { ENDED_WITH, startProgram } from "./program";
import { Redactor } from "./redact";
import { commandLine, shownWords } from "./shown";
import { filesNamedBy, pathsQuotedIn, sourcesOf } from "./sources";
import { ADDRESS_VARIABLE, MODEL_APIS, startStandIn, type ModelRequest } from "./standIn";

/** A prompt that holds the time differs on every call. */
const MOST_REQUESTS = 12;
/** A shorter message, such as "Hello there", may stand in a prompt by chance. */
const SHORTEST_MESSAGE = 16;

export interface CommandQuestion {
  /** Its words, or a line for the shell. */
  command: string[] | string;
  /** Where it is run. */
  folder: string;
  name?: string;
  seconds: number;
}

export function planCommand(workspace: Workspace, question: CommandQuestion): CapturePlan {
  const { command, folder, seconds } = question;
  const words = typeof command === "string" ? (command.match(/[^\s"']+/g) ?? []) : command;
  if (!words[0]) throw new InputError("The command is empty.");
  const root = rootOf(workspace, folder);
  const files = filesNamedBy(workspace, folder, words);
  const path = pathForCommand(workspace, { root, folder, words, files }, question.name?.replace(/\.json$/, "").trim());
  const shown = shownWords(words, (word) => workspace.exists(resolve(folder, word)));
  const sources = sourcesOf(workspace, root, folder, files);
  const quoted = Object.keys(sources).flatMap((name) => pathsQuotedIn(workspace, resolve(root, name), folder));
  const envFiles = envFilesAround(workspace, [folder, ...files, ...quoted]);
  ensureNoWayRound(envFiles, words, folder);
  return {
    path,
    announcement: [
      `Runs: ${commandLine(shown)}`,
      `In: ${folder}`,
      "Its calls to OpenAI and Anthropic go to a stand-in on this machine, if it honours OPENAI_BASE_URL and ANTHROPIC_BASE_URL. Whatever else it does is real, such as running a tool that it forces the model to call.",
      `It is ended after ${quantity(seconds, "second")}, ${ENDED_WITH}.`,
    ],
    async run(host) {
      const redactor = new Redactor(envFiles.values());
      redactor.addWords(words, shown);
      const origin = originOf({ root, folder, words, files });
      const heard = new HeardRequests(redactor);
      const { ending, refused } = await runAgainstStandIn(question, host, redactor, (request) => heard.add(request));
      const events = [
        ...(ending ? [`The command ${ending}.`] : []),
        ...(refused.length > 0 ? [`The stand-in does not answer ${listed(await redactor.clean(refused))}.`] : []),
      ];
      const requests = await heard.largestFirst();
      if (requests.length === 0) throw new InputError([heard.whyNone(), ...events].join("\n"));
      return {
        capture: {
          version: CAPTURE_VERSION,
          kind: "command",
          origin,
          sources,
          requests: requests.slice(0, MOST_REQUESTS),
        },
        remarks: [
          ...events,
          ...(requests.length > MOST_REQUESTS
            ? [`It sent ${requests.length} different prompts. The ${MOST_REQUESTS} largest are kept.`]
            : []),
          ...redactor.remarks(),
        ],
      };
    },
  };
}

/** A program may load such a file over our variables. It would then call the real model, with the user's key. */
function ensureNoWayRound(envFiles: Map<string, Variables>, words: readonly string[], folder: string): void {
  const settings = [
    ...[...envFiles].map(([path, values]) => [relative(folder, path), Object.keys(values)] as const),
    ["The command", words.flatMap((word) => /^\w+(?==)/.exec(word)?.[0] ?? [])] as const,
  ];
  for (const [place, names] of settings) {
    const variable = names.find((name) => ADDRESS_VARIABLE.test(name));
    if (!variable) continue;
    throw new InputError(
      `${place} sets ${variable}, which could send the calls to a real model. Nothing was started. Take that out while you capture.`,
    );
  }
}

async function runAgainstStandIn(
  { command, folder, seconds }: CommandQuestion,
  host: CaptureHost,
  redactor: Redactor,
  onRequest: (request: ModelRequest) => void,
): Promise<{ ending?: string; refused: string[] }> {
  const standIn = await startStandIn(onRequest);
  const limit = deadline(seconds, host.signal);
  try {
    const program = await startProgram([command].flat(), {
      cwd: folder,
      env: standIn.env,
      shell: typeof command === "string",
      stdin: host.sharesInput ? "inherit" : "ignore",
    });
    relay([program.child.stdout!, program.child.stderr!], redactor, host);
    const ending = await Promise.race([program.ended, limit.passed.then((how) => `was ${how}`)]);
    await program.stop();
    return { ending, refused: [...standIn.refused] };
  } finally {
    limit.release();
    standIn.close();
  }
}

/** Each different prompt with its tools, once. */
class HeardRequests {
  private readonly distinct = new Map<string, CapturedRequest>();
  private count = 0;

  constructor(private readonly redactor: Redactor) {}

  add({ api, body, headers }: ModelRequest): void {
    this.count++;
    this.redactor.addHeaders(headers);
    for (const text of userMessagesOf(api, body)) {
      if (text.trim().length >= SHORTEST_MESSAGE) this.redactor.add(text.trim(), "user message");
    }
    const request = standingPartOf(api, body);
    const { system, tools, provider_tools, output_schema } = request;
    if (system || tools.length > 0 || provider_tools || output_schema)
      this.distinct.set(JSON.stringify(request), request);
  }

  /** The first is then the main agent's, and not that of a call for a title. */
  async largestFirst(): Promise<CapturedRequest[]> {
    const cleaned = await this.redactor.clean([...this.distinct.values()]);
    const once = new Map(cleaned.map((request) => [JSON.stringify(request), request]));
    return [...once].sort(([a], [b]) => b.length - a.length).map(([, request]) => request);
  }

  whyNone(): string {
    return this.count > 0
      ? "Nothing was captured: no request had a system prompt or a tool, and user messages are never saved."
      : "Nothing was captured: no request reached the stand-in. The command must call the model, and take its address " +
          `from OPENAI_BASE_URL or ANTHROPIC_BASE_URL. The stand-in speaks ${MODEL_APIS.map(({ title }) => title).join(", ")}.`;
  }
}
