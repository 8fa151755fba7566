import * as z from "zod";
import { soundConfiguration, soundSettings, type Configuration } from "../api/settingsFiles";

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

export interface EditorSettings {
  display: Display;
  fallback: Configuration;
  /** A sentence on each setting that is wrong, and so is left out. */
  problems: string[];
}

/** Reads the `contextBudget` section of an editor's settings. */
export function readEditorSettings(section: unknown): EditorSettings {
  const { value: settings, dropped } = soundSettings(section, editorSchema);
  const { tier, contextWindow, tokenizer, model, runtimes, budgets, rules } = settings;
  const fallback = soundConfiguration({
    tier: tier ?? undefined,
    context_window: contextWindow ?? undefined,
    tokenizer,
    model: model || undefined,
    runtimes,
    budgets,
    rules,
  });
  return {
    display: {
      scope: settings.diagnostics?.scope ?? DEFAULT_DISPLAY.scope,
      codeLens: settings.codeLens?.enabled ?? DEFAULT_DISPLAY.codeLens,
      inlayHints: settings.inlayHints?.enabled ?? DEFAULT_DISPLAY.inlayHints,
    },
    fallback: fallback.value,
    problems: [...dropped, ...fallback.dropped].map(({ path, message }) =>
      `The editor's setting contextBudget.${path.join(".")} is ignored. ${message}`.replaceAll(
        "context_window",
        "contextWindow",
      ),
    ),
  };
}
