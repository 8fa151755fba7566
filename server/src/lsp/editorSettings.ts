import * as z from "zod";
import { doubtAboutModel, soundConfiguration, soundSettings, type Configuration } from "../api/settingsFiles";

/** What the editor shows. These settings have no counterpart in the configuration file. */
export interface Display {
  scope: "openFiles" | "workspace";
  codeLens: boolean;
  inlayHints: boolean;
}

export const DEFAULT_DISPLAY: Display = { scope: "openFiles", codeLens: true, inlayHints: true };

const toggle = z.strictObject({ enabled: z.boolean().optional() }).optional();
/** Checked elsewhere: by the configuration's schema, and `trace` by the protocol's library. */
const unchecked = z.unknown().optional();
const editorSchema = z.strictObject({
  ...{ tier: unchecked, contextWindow: unchecked, tokenizer: unchecked, model: unchecked },
  ...{ runtimes: unchecked, budgets: unchecked, rules: unchecked, trace: unchecked },
  diagnostics: z.strictObject({ scope: z.enum(["openFiles", "workspace"]).optional() }).optional(),
  codeLens: toggle,
  inlayHints: toggle,
});

export interface EditorSettings {
  display: Display;
  fallback: Configuration;
  /** A sentence on each setting that is wrong, with its keys. */
  problems: { message: string; path: string[] }[];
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
  const inEditorWords = (text: PropertyKey): string => String(text).replaceAll("context_window", "contextWindow");
  const ignored = [...dropped, ...fallback.dropped].map(({ path, message }) => ({
    message: inEditorWords(`contextBudget.${path.join(".")} is ignored. ${message}`),
    path: path.map(inEditorWords),
  }));
  const doubt = doubtAboutModel(fallback.value);
  return {
    display: {
      scope: settings.diagnostics?.scope ?? DEFAULT_DISPLAY.scope,
      codeLens: settings.codeLens?.enabled ?? DEFAULT_DISPLAY.codeLens,
      inlayHints: settings.inlayHints?.enabled ?? DEFAULT_DISPLAY.inlayHints,
    },
    fallback: fallback.value,
    problems: doubt ? [...ignored, { message: `contextBudget.model: ${doubt}.`, path: ["model"] }] : ignored,
  };
}
