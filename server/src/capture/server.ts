import { closest } from "fastest-levenshtein";
import { listed, quantity } from "../../../shared/src/format";
import { CAPTURE_VERSION } from "../documents/captureFile";
import { causeOf, InputError } from "../errors";
import { dirname, relative, resolve } from "../files/paths";
import { launchDigest, type McpServer } from "../inventory/servers/mcpServers";
import type { Workspace } from "../project/workspace";
import type { Launch } from "../runtimes/runtime";
import { envFilesAround } from "./envFiles";
import type * as McpClient from "./mcpClient";
import { ensureReplaceable } from "./naming";
import { relay } from "./output";
import { deadline, type CaptureHost, type CapturePlan } from "./plan";
import { startProgram } from "./program";
import { Redactor } from "./redact";
import { describeLaunch, shownWords } from "./shown";
import { filesNamedBy, sourcesOf } from "./sources";
import { expanded } from "./variables";

const LONGEST_CAUSE = 300;

/** `entries` are all that configure one server. The first that is switched on is the one that is started. */
export function planServer(workspace: Workspace, entries: readonly McpServer[], seconds: number): CapturePlan {
  const usable = entries.filter(({ launch }) => launch).sort((a, b) => Number(a.isOff) - Number(b.isOff));
  const server = usable[0] ?? entries[0]!;
  const { name, reader, file, capturePath: path, launch: written } = server;
  const root = dirname(dirname(path));
  // A capture is committed, so it does not say where the user's home folder is.
  const shown = (each: string): string => relative(root, each).replace(/^\.\.\/.*?(?=\/\.[^./])/, "~");
  if (!written) throw new InputError(`The entry of ${name} in ${shown(file)} has no command or url.`);
  ensureReplaceable(workspace, path, "mcp", "Capture that command again under another name, and delete this file.");
  const { launch, filled, notes } = expanded(workspace, server, written);
  const folder = resolve(reader.root, ("cwd" in launch && launch.cwd) || ".");
  if (workspace.kindOf(folder) !== "folder") throw new InputError(`Cannot start ${name} in ${folder}: no such folder`);
  const files = "url" in launch ? [] : filesNamedBy(workspace, folder, launch.command);
  const configurations = Object.fromEntries(usable.map((each) => [shown(each.file), launchDigest(each.launch!)]));
  return {
    path,
    announcement: [
      `The MCP server ${name}, from ${shown(file)}`,
      ...describeServer(workspace, server),
      ...("url" in launch ? [] : [`In: ${folder}`]),
      ...notes,
      `It is asked for its instructions and tools, and has ${quantity(seconds, "second")} to answer. No tool is called.`,
    ],
    async run(host) {
      const envFiles = envFilesAround(workspace, [folder, ...files]);
      const own = "url" in launch ? { ...launch.headers, address: launch.url } : launch.env;
      const redactor = new Redactor([own, filled, ...envFiles.values()]);
      if ("command" in launch)
        redactor.addWords(launch.command, shownWords(launch.command, isPathIn(workspace, folder)));
      const sources = sourcesOf(workspace, root, folder, files);
      const { forApps, ...offer } = await ask(launch, folder, seconds, host, redactor).catch(async (error: unknown) => {
        const cause = (await redactor.clean(describeFault(error))).slice(0, LONGEST_CAUSE);
        throw new InputError(`Cannot capture the MCP server ${name}: ${cause}`);
      });
      const cleaned = await redactor.clean(offer);
      return {
        capture: { version: CAPTURE_VERSION, kind: "mcp", configurations, sources, ...cleaned },
        remarks: [
          ...(forApps.length > 0 ? [`Left out, since only an app may call them: ${listed(forApps)}.`] : []),
          ...redactor.remarks(),
        ],
      };
    },
  };
}

/** The entries of that name. `problems` are the files that might have had it. */
export function serversNamed(name: string, servers: readonly McpServer[], problems: readonly string[]): McpServer[] {
  const found = servers.filter((server) => server.name === name);
  if (found.length > 0) return found;
  const names = [...new Set(servers.map((server) => server.name))];
  const advice =
    names.length === 0 ? "It configures none." : `Did you mean "${closest(name, names)}"? It has ${listed(names)}.`;
  throw new InputError(
    [`This project has no MCP server "${name}". ${advice}`, ...problems.map((each) => `${each}.`)].join("\n"),
  );
}

/** The first line says what is started. */
export function describeServer(workspace: Workspace, { launch, reader }: McpServer): string[] {
  return describeLaunch(launch!, isPathIn(workspace, reader.root));
}

function isPathIn(workspace: Workspace, folder: string): (word: string) => boolean {
  return (word) => workspace.exists(resolve(folder, word.replace(/^\$\{\w+\}(?=\/)/, ".")));
}

async function ask(
  launch: Launch,
  folder: string,
  seconds: number,
  host: CaptureHost,
  redactor: Redactor,
): Promise<McpClient.Answer> {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- The SDK is read only once a server is asked.
  const { offerOverHttp, offerOverStdio } = require("./mcpClient") as typeof McpClient;
  const [limit, connection] = [deadline(seconds, host.signal), new AbortController()];
  const fail = (cause: string): never => {
    throw new Error(cause);
  };
  const late = (): Promise<never> => limit.passed.then((how) => fail(`it had not answered, and was ${how}`));
  try {
    if ("url" in launch) {
      if (!/^https?:/i.test(launch.url) || !URL.canParse(launch.url)) fail("its url is not an http or https address");
      return await Promise.race([offerOverHttp({ ...launch, url: new URL(launch.url) }, connection.signal), late()]);
    }
    const program = await startProgram(launch.command, { cwd: folder, env: launch.env, stdin: "pipe" });
    const { stdin, stdout, stderr } = program.child;
    relay([stderr!], redactor, host);
    const ended = program.ended.then((how) => fail(`it ${how ?? "ended"} before it answered`));
    return await Promise.race([offerOverStdio(stdout!, stdin!, connection.signal), ended, late()]).finally(() =>
      program.stop(),
    );
  } finally {
    connection.abort();
    limit.release();
  }
}

/** What the errors of `fetch`, of the SDK and of its schemas may have. */
type Fault = { status?: unknown; code?: unknown; cause?: unknown; issues?: { path: unknown[] }[] };

function describeFault(error: unknown): string {
  const { status, code: own, cause, issues } = error as Fault;
  const code = status ?? own;
  if (code === 401 || code === 403) {
    return `it refuses us (HTTP ${code}). Only the headers in its entry are sent: a runtime's own sign-in is not used`;
  }
  if (typeof code === "number" && code >= 300) return `it answers with HTTP ${code}`;
  if (issues?.[0]) return `its answer is not valid MCP, at "${issues[0].path.join(".")}"`;
  // `fetch` says only that it failed.
  return causeOf(cause ?? error).replace(/\s+/g, " ") || "it cannot be reached";
}
