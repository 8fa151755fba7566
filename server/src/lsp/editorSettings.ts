import * as z from "zod";
import { configurationSchema, doubtAboutModel, soundSettings, type Configuration } from "../api/settingsFiles";

const toggle = z.strictObject({ enabled: z.boolean().default(true) }).prefault({});
/** Checked elsewhere: by the configuration's schema, and `trace` by the protocol's library. */
const unchecked = z.unknown().optional();
const editorSchema = z.strictObject({
  tier: unchecked,
  contextWindow: unchecked,
  tokenizer: unchecked,
  model: unchecked,
  runtimes: unchecked,
  budgets: unchecked,
  rules: unchecked,
  trace: unchecked,
  diagnostics: z.strictObject({ scope: z.enum(["openFiles", "workspace"]).default("openFiles") }).prefault({}),
  codeLens: toggle,
  inlayHints: toggle,
});

/** What the editor shows. These settings have no counterpart in the configuration file. */
type Display = Pick<z.output<typeof editorSchema>, "diagnostics" | "codeLens" | "inlayHints">;

export const DEFAULT_DISPLAY: Display = editorSchema.parse({});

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
  const typed = {
    tier: tier ?? undefined,
    context_window: contextWindow ?? undefined,
    tokenizer,
    model: model || undefined,
    runtimes,
    budgets,
    rules,
  };
  const fallback = soundSettings(typed, configurationSchema());
  const inEditorWords = (text: PropertyKey): string => String(text).replaceAll("context_window", "contextWindow");
  const ignored = [...dropped, ...fallback.dropped].map(({ path, message }) => ({
    message: inEditorWords(`contextBudget.${path.join(".")} is ignored. ${message}`),
    path: path.map(inEditorWords),
  }));
  const doubt = doubtAboutModel(fallback.value);
  return {
    display: settings,
    fallback: fallback.value,
    problems: doubt ? [...ignored, { message: `contextBudget.model: ${doubt}.`, path: ["model"] }] : ignored,
  };
}
