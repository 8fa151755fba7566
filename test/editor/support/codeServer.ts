import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { launchChromium } from "./chromium";
import type { EditorHost, EditorWindow, Profile } from "./host";

const SUITE_TIMEOUT_MS = 15 * 60_000;
const WORKBENCH_CHATTER =
  /connection token|Creating a socket|reconnection-grace|Service Worker|additional builtin|^Canceled$/;

/** VS Code as conda-forge's code-server, installed in `prefix`, and shown in Chromium. */
export function codeServer(prefix: string): EditorHost {
  return {
    async openWindow(profile) {
      const window = await serve(prefix, profile);
      await window.load({});
      return window;
    },

    async runSuite(profile, suite) {
      const window = await serve(prefix, profile);
      try {
        const exitCode = await new Promise<number>((resolve, reject) => {
          setTimeout(() => reject(new Error("The suite did not finish")), SUITE_TIMEOUT_MS).unref();
          window.page.on("crash", () => reject(new Error("The browser crashed")));
          window.page.on("close", () => reject(new Error("The browser closed")));
          Promise.all([
            window.page.exposeFunction("codeAutomationExit", resolve),
            window.page.exposeFunction("codeAutomationLog", (_level: string, args: unknown[]) => {
              if (!WORKBENCH_CHATTER.test(String(args[0]))) console.log(...args);
            }),
          ])
            .then(() => window.load({ extensionDevelopmentPath: suite.extension, extensionTestsPath: suite.entry }))
            .catch(reject);
        });
        if (exitCode !== 0) throw new Error("The suite failed in code-server");
      } finally {
        await window.close();
      }
    },
  };
}

interface ServedWindow extends EditorWindow {
  /** Loads the workbench. `paths` are those that desktop VS Code takes as arguments. */
  load(paths: Record<string, string>): Promise<void>;
}

async function serve(prefix: string, profile: Profile): Promise<ServedWindow> {
  // The bin/code-server wrapper would take the wrong Node from PATH.
  const node = path.join(prefix, "bin/node");
  const entry = path.join(prefix, "share/code-server/out/node/entry.js");
  if (!fs.existsSync(entry)) throw new Error(`CODE_SERVER_PREFIX is ${prefix}, which holds no code-server`);
  const args = [entry, ...profile.args, "--disable-update-check"];
  const env = { PATH: process.env.PATH, HOME: profile.home, EXTENSIONS_GALLERY: "{}" };
  execFileSync(node, [...args, "--install-extension", profile.vsix], { env, stdio: "pipe" });

  const browser = await launchChromium();
  const listen = ["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-proxy", "--ignore-last-opened"];
  const server = spawn(node, [...args, ...listen], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const stopServer = (): void => killGroup(server);
  process.once("exit", stopServer);
  const close = async (): Promise<void> => {
    await browser.close();
    process.off("exit", stopServer);
    const exited = server.exitCode === null && server.signalCode === null && once(server, "exit");
    stopServer();
    await exited;
  };

  try {
    const address = await addressOf(server);
    const context = await browser.newContext({
      viewport: profile.viewport ?? { width: 1400, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const page = await context.newPage();
    const load = async (paths: Record<string, string>): Promise<void> => {
      const payload = Object.entries(paths).map(([key, file]) => [key, `vscode-remote://${address}${encodeURI(file)}`]);
      const query = new URLSearchParams({
        [profile.folder.endsWith(".code-workspace") ? "workspace" : "folder"]: profile.folder,
        payload: JSON.stringify(payload),
      });
      await page.goto(`http://${address}/?${query.toString()}`, { timeout: 120_000 });
    };
    return { page, load, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function addressOf(server: ChildProcess): Promise<string> {
  const log: string[] = [];
  for await (const line of createInterface(server.stdout!)) {
    log.push(line);
    const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) {
      // A full pipe would stall the server.
      setImmediate(() => server.stdout!.resume());
      return address;
    }
  }
  throw new Error(`code-server did not start:\n${log.join("\n")}`);
}

/** The group also holds the extension host and the language server. */
function killGroup(server: ChildProcess): void {
  try {
    process.kill(-server.pid!, "SIGKILL");
  } catch {
    // It has already ended.
  }
}
