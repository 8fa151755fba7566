// Writes recent.json from pi-ai's latest release. That package needs a newer Node, so it is no dependency.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { tableWindow } from "./table";

const PACKAGE = "@earendil-works/pi-ai@latest";
const MAKERS = ["anthropic", "openai", "google"];
const KINDS = { input: "input", output: "output", cacheRead: "cache_read", cacheWrite: "cache_write" };

type Cost = Record<keyof typeof KINDS, number>;
interface Model {
  id: string;
  type: string;
  contextWindow: number;
  cost: Cost & { tiers?: (Cost & { inputTokensAbove: number })[] };
}

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "prices-"));
const archive = execFileSync("npm", ["pack", "--silent", PACKAGE], { cwd, encoding: "utf8" }).trim();
const read = (file: string): unknown =>
  JSON.parse(execFileSync("tar", ["xzOf", archive, `package/dist/providers/data/${file}`], { cwd, encoding: "utf8" }));

const rows = MAKERS.flatMap((maker) => Object.values(read(`${maker}.json`) as Record<string, Record<string, Model>>))
  .flatMap((byId) => Object.values(byId))
  .filter(({ type, cost }) => type === "chat" && cost.output > 0)
  .map(({ id, contextWindow, cost }) => {
    const window = tableWindow(id) ?? contextWindow;
    // Zero stands for a kind of token that has no price of its own.
    const kinds = (Object.keys(KINDS) as (keyof Cost)[]).filter((kind) => cost[kind] > 0);
    const prices = kinds.map((kind): [string, unknown] => {
      const tiers = cost.tiers?.map((tier) => ({ start: tier.inputTokensAbove, price: tier[kind] }));
      return [`${KINDS[kind]}_mtok`, tiers ? { base: cost[kind], tiers } : cost[kind]];
    });
    return `${JSON.stringify(id)}: ${JSON.stringify({ window, price: Object.fromEntries(prices) })}`;
  });
const date = (read(".manifest.json") as { generatedAt: string }).generatedAt.slice(0, 10);
const head = `"source": "${archive.replace(".tgz", "")}", "date": "${date}"`;
fs.writeFileSync(path.join(__dirname, "recent.json"), `{ ${head}, "models": {\n${rows.join(",\n")}\n} }\n`);
fs.rmSync(cwd, { recursive: true });
