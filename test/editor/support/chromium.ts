import fs from "node:fs";
import path from "node:path";
import { chromium, type Browser } from "playwright-core";

/** The Chromium or Chrome on PATH, or the one that CHROMIUM names. It can resolve no name but loopback's. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? findOnPath(["chromium", "chromium-browser", "google-chrome"]),
    args: ["--no-proxy-server", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
}

function findOnPath(names: string[]): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
  if (!found) throw new Error("There is no chromium on PATH: install it, or set CHROMIUM to a browser's path");
  return found;
}
