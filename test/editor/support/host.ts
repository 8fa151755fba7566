import fs from "node:fs";
import type { Page } from "playwright-core";
import { packageFile } from "../../../server/src/packageFiles";
import { scratchFolder } from "../../support/scratch";

/** A build of VS Code. Both methods first install the packaged extension in the profile. */
export interface EditorHost {
  openWindow(profile: Profile): Promise<EditorWindow>;
  /** Rejects if a test fails. */
  runSuite(profile: Profile, suite: Suite): Promise<void>;
}

export interface EditorWindow {
  page: Page;
  close(): Promise<void>;
}

export interface Suite {
  extension: string;
  entry: string;
}

export interface EditorOptions {
  /** A folder, or a `.code-workspace` file. It is edited in place, so pass a scratch copy. */
  folder: string;
  settings?: Record<string, unknown>;
  theme?: keyof typeof THEMES;
  /** Opens the folder in Restricted Mode. */
  restricted?: boolean;
  /** The editor's home folder. By default an empty one, so that no test sees the user's own files. */
  home?: string;
  viewport?: { width: number; height: number };
}

export interface Profile extends EditorOptions {
  home: string;
  /** The arguments that make the editor use this profile. */
  args: string[];
  vsix: string;
}

export function createProfile(options: EditorOptions): Profile {
  const vsix = packageFile("context-budget.vsix");
  if (!fs.existsSync(vsix)) throw new Error("There is no context-budget.vsix: run `npm run package`");
  const settings = { ...SETTINGS, "workbench.colorTheme": THEMES[options.theme ?? "dark"], ...options.settings };
  const root = scratchFolder({ "data/User/settings.json": JSON.stringify(settings) });
  const args = [`--user-data-dir=${root}/data`, `--extensions-dir=${root}/extensions`, "--disable-telemetry"];
  if (!options.restricted) args.push("--disable-workspace-trust");
  return { ...options, home: options.home ?? scratchFolder(), args, vsix };
}

const THEMES = { dark: "Dark Modern", light: "Light Modern", contrast: "Default High Contrast" };

const SETTINGS = {
  // code-server saves after a delay by default, which would hide faults with unsaved text.
  "files.autoSave": "off",

  // Nothing may call out.
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "update.mode": "none",
  "workbench.enableExperiments": false,

  // Nothing may cover what a test looks at.
  "editor.hover.enabled": "onKeyboardModifier",
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.hover.delay": 3_600_000,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};
