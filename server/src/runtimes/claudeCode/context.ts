import { settingAt } from "../../../../shared/src/settingsTree";
import { SHELL_OUTPUT, sizeDial } from "../kit/dials";
import type { ContextRules } from "../runtime";
import { isOlder, SONNET } from "./settings";

/** It compacts this far below the window that is set. */
const HEADROOM = 33_000;
const SMALLEST_WINDOW = 100_000;
const WINDOWS = [100, 110, 120, 130, 140, 150, 160, 170, 180, 200, 250, 300, 400, 500, 700].map((size) => 1000 * size);

export const context: ContextRules = {
  compaction: {
    path(site) {
      const forModel = ["modelSettings", site.model ?? "", "autoCompactWindow"];
      return settingAt(site.settings, forModel) === undefined ? ["autoCompactWindow"] : forModel;
    },
    sizes: WINDOWS.map((window) => window - HEADROOM),
    valueFor: (size) => size + HEADROOM,
    sizeOf: (value) => (Number(value) >= SMALLEST_WINDOW ? Number(value) - HEADROOM : undefined),
  },
  cacheLife: ["promptCacheTtl"],
  caps: [
    {
      ...SHELL_OUTPUT,
      ...sizeDial("bashOutputMaxChars", [4000, 8000, 16_000]),
      tools: /^Bash$/,
      preview: 2200,
      leaves: "their start and a path, and no path where the command failed",
    },
    {
      ...sizeDial("env.CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS", [5000, 10_000, 15_000]),
      key: "read_tokens",
      noun: "file reads",
      tools: /^Read$/,
      unit: "tokens",
      leaves: "their first page",
    },
    {
      // It sends none of a longer result, so the model is taken to read as much as the cap from the file.
      ...sizeDial("env.MAX_MCP_OUTPUT_TOKENS", [5000, 10_000]),
      key: "mcp_tokens",
      noun: "MCP results",
      tools: /^mcp__/,
      unit: "tokens",
      leaves: "only a path",
    },
  ],
  cheaperModel: (model) => (/opus|fable/.test(model) ? (isOlder(model) ? "claude-sonnet-4-5" : SONNET) : undefined),
};
