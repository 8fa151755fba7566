import { downloadAndUnzipVSCode, runTests, runVSCodeCommand } from "@vscode/test-electron";
import { _electron } from "playwright-core";
import type { EditorHost, Profile } from "./host";

/** The stable desktop VS Code, downloaded into .vscode-test on first use. */
export const desktop: EditorHost = {
  async openWindow(profile) {
    const application = await _electron.launch({
      executablePath: await install(profile),
      args: [profile.folder, ...profile.args, "--no-sandbox", "--disable-updates", "--skip-welcome"],
      env: { ...(process.env as Record<string, string>), ...homeOf(profile) },
    });
    const page = await application.firstWindow();
    if (profile.viewport) await page.setViewportSize(profile.viewport);
    return { page, close: () => application.close() };
  },

  async runSuite(profile, suite) {
    await runTests({
      vscodeExecutablePath: await install(profile),
      extensionDevelopmentPath: suite.extension,
      extensionTestsPath: suite.entry,
      extensionTestsEnv: homeOf(profile),
      launchArgs: [profile.folder, ...profile.args],
    });
  },
};

/** Returns the editor's executable. */
async function install(profile: Profile): Promise<string> {
  const executable = await downloadAndUnzipVSCode();
  await runVSCodeCommand([...profile.args, "--install-extension", profile.vsix]);
  return executable;
}

function homeOf({ home }: Profile): Record<string, string> {
  return { HOME: home, USERPROFILE: home };
}
