import { listed, quantity } from "../../../shared/src/format";
import { CAPTURE_VERSION, capturePath, type CapturedRequest } from "../documents/captureFile";
import { InputError } from "../errors";
import { sourcesNamedBy } from "../inventory/servers/captures";
import { maskedWords } from "../text/secrets";
import { nameOf } from "../files/paths";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import { standingPartOf, userMessagesOf } from "./apis/api";
import { commandLine, deadline, ensureReplaceable, type CaptureHost, type CapturePlan } from "./plan";
import { startProgram } from "./program";
import { Redactor } from "./redact";
import { MODEL_APIS, startStandIn, type ModelRequest } from "./standIn";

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
  const sources = sourcesNamedBy(workspace, root, folder, words);
  const name =
    question.name?.replace(/\.json$/, "").trim() ??
    nameOf(Object.keys(sources)[0] ?? "agent").replace(/(?<=.)\.\w+$/, "");
  if (!name) throw new InputError("The name of a capture cannot be empty.");
  const path = capturePath(root, name);
  ensureReplaceable(workspace, path, "command", "Give this one another name, with --name.");
  const shown =
    typeof command === "string" ? maskedWords(command.split(" ")).join(" ") : commandLine(maskedWords(words));
  return {
    path,
    announcement: [
      `Runs: ${shown}`,
      `In: ${folder}`,
      "Its calls to OpenAI and Anthropic go to a stand-in on this machine, if it honours OPENAI_BASE_URL and ANTHROPIC_BASE_URL. Whatever else it does is real.",
      `It is ended after ${quantity(seconds, "second")}, with all that it started.`,
    ],
    async run(host) {
      const redactor = new Redactor(workspace, folder);
      redactor.addWords(words);
      const heard = new HeardRequests(redactor);
      const { ending, refused } = await runAgainstStandIn(question, host, (request) => heard.add(request));
      const events = [
        ...(ending ? [`The command ${ending}.`] : []),
        ...(refused.length > 0 ? [`The stand-in does not answer ${listed(redactor.clean(refused))}.`] : []),
      ];
      const requests = heard.largestFirst();
      if (requests.length === 0) throw new InputError([heard.whyNone(), ...events].join("\n"));
      return {
        capture: { version: CAPTURE_VERSION, kind: "command", sources, requests: requests.slice(0, MOST_REQUESTS) },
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

async function runAgainstStandIn(
  { command, folder, seconds }: CommandQuestion,
  host: CaptureHost,
  onRequest: (request: ModelRequest) => void,
): Promise<{ ending?: string; refused: string[] }> {
  const standIn = await startStandIn(onRequest);
  const limit = deadline(seconds, host.signal);
  try {
    const program = await startProgram([command].flat(), {
      ...{ cwd: folder, env: standIn.env, shell: typeof command === "string" },
      stdin: host.sharesInput ? "inherit" : "ignore",
    });
    for (const stream of [program.child.stdout!, program.child.stderr!]) {
      stream.setEncoding("utf8").on("data", (text: string) => host.print(text));
    }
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
    this.redactor.addValues(headers);
    for (const text of userMessagesOf(api, body)) {
      if (text.trim().length >= SHORTEST_MESSAGE) this.redactor.add(text.trim(), "user message");
    }
    const request = standingPartOf(api, body);
    const { system, tools, provider_tools, output_schema } = request;
    if (system || tools.length > 0 || provider_tools || output_schema)
      this.distinct.set(JSON.stringify(request), request);
  }

  /** The first is then the main agent's, and not that of a call for a title. */
  largestFirst(): CapturedRequest[] {
    const cleaned = [...this.distinct.values()].map((request) => ({
      ...this.redactor.clean(request),
      model: request.model,
    }));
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
