import assert from "node:assert/strict";
import manifest from "../../package.json";
import { readEditorSettings } from "../../server/src/lsp/editorSettings";
import { withGeneratedParts } from "../../server/src/manifest/generate";
import { withSetting, type Settings } from "../../shared/src/settingsTree";

describe("package.json", () => {
  it("repeats what the source says now: run `npm run manifest`", () => {
    assert.deepEqual(manifest, JSON.parse(JSON.stringify(withGeneratedParts(manifest))));
  });

  it("has defaults that the server accepts", () => {
    const defaults = Object.entries(manifest.contributes.configuration.properties).reduce<Settings>(
      (settings, [name, setting]) => withSetting(settings, name.split(".").slice(1), setting.default),
      {},
    );
    const { problems, fallback } = readEditorSettings(defaults);
    assert.deepEqual([problems, fallback.tokenizer, fallback.model], [[], "auto", undefined]);
  });
});
