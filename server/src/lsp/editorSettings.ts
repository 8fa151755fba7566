import * as z from "zod";
import { checkSettings } from "../text/readSettings";
import { configurationSchema, type Configuration } from "../workspace/configuration";

/** What the editor shows. These settings have no counterpart in the configuration file. */
export interface Display {
  scope: "openFiles" | "workspace";
  codeLens: boolean;
  inlayHints: boolean;
}

export const DEFAULT_DISPLAY: Display = { scope: "openFiles", codeLens: true, inlayHints: true };

const toggle = z.object({ enabled: z.boolean().optional() }).optional();
const editorSchema = z.looseObject({
  diagnostics: z.object({ scope: z.enum(["openFiles", "workspace"]).optional() }).optional(),
  codeLens: toggle,
  inlayHints: toggle,
});

/** Reads the `contextBudget` section of an editor's settings. Throws `InputError` on a wrong value. */
export function readEditorSettings(section: unknown): { display: Display; fallback: Configuration } {
  const name = "Editor setting contextBudget";
  const settings = checkSettings(section ?? {}, editorSchema, name);
  const { tier, contextWindow, tokenizer, runtimes, budgets, rules } = settings;
  const fallback = { tier, context_window: contextWindow ?? undefined, tokenizer, runtimes, budgets, rules };
  return {
    display: {
      scope: settings.diagnostics?.scope ?? DEFAULT_DISPLAY.scope,
      codeLens: settings.codeLens?.enabled ?? DEFAULT_DISPLAY.codeLens,
      inlayHints: settings.inlayHints?.enabled ?? DEFAULT_DISPLAY.inlayHints,
    },
    fallback: checkSettings(fallback, configurationSchema, name),
  };
}
