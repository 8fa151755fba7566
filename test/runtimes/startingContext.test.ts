import assert from "node:assert/strict";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { tokenizerFor, tokenizerOfModel, type TokenizerName } from "../../server/src/text/tokenizers";
import { assertAgrees, predicted } from "./support/agreement";
import { firstRequest } from "./support/firstRequest";
import { committedProject } from "./support/launch";
import { MARKER_PLUGIN, MARKER_PROJECTS } from "./support/markerProjects";

for (const { id, title, model, measured } of RUNTIMES) {
  if (!measured) continue;
  describe(`${title} ${measured.version}`, () => {
    let empty: string;
    before(async () => (empty = await firstRequest(id, committedProject({}))));

    for (const [name, base] of Object.entries(measured.bases)) {
      it(`sends its own prompt and tools on ${name}`, async () => {
        const request = name === model ? empty : await firstRequest(id, committedProject({}), { model: name });
        for (const [tokenizer, tokens] of Object.entries(base)) {
          const real = tokenizerFor(tokenizer as TokenizerName).count(request);
          // A base holds paths, which are longer here than where it was measured.
          assert.ok(
            Math.abs(real - tokens) <= 0.02 * tokens + 150,
            `${tokens} ${tokenizer} tokens stated, and ${real} sent`,
          );
        }
      });
    }

    for (const [name, { files, links, runtimes = [id] }] of Object.entries(MARKER_PROJECTS)) {
      if (!runtimes.includes(id)) continue;
      it(`is sent what we say of ${name}`, async () => {
        const project = committedProject(files, links);
        assertAgrees(predicted(project, id).standing, await firstRequest(id, project), empty, tokenizerOfModel(model!));
      });
    }

    if (id !== "claude-code") return;
    it("is sent what we say of a plugin, and only once it is installed", async () => {
      const plugin = committedProject(MARKER_PLUGIN);
      const installed = await firstRequest(id, committedProject({}), { args: ["--plugin-dir", plugin] });
      assertAgrees(predicted(plugin, id, "plugin").standing, installed, empty, tokenizerOfModel(model!));
      assertAgrees(predicted(plugin, id).standing, await firstRequest(id, plugin), empty, tokenizerOfModel(model!));
    });
  });
}
