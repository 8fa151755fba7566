import assert from "node:assert/strict";
import fs from "node:fs";
import { newWorkspace, projectOf } from "../../server/src/api/project";
import { accountsOf } from "../../server/src/inventory/accounts";
import { tokensIn, type Item } from "../../server/src/inventory/item";
import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { tokenizerFor, tokenizerOfModel, type Tokenizer, type TokenizerName } from "../../server/src/text/tokenizers";
import { firstRequest } from "./support/firstRequest";
import { committedProject } from "./support/launch";
import { MARKER, MARKER_PLUGIN, MARKER_PROJECTS } from "./support/markerProjects";

/** What the product says that an account of a folder loads on every call. */
function predicted(project: string, id: string, kind = "runtime"): Item[] {
  const workspace = newWorkspace(fs, { roots: [project], flags: { runtimes: [id] } });
  return accountsOf(workspace, projectOf(workspace)).find((account) => account.kind === kind)!.standing;
}

function assertAgrees(items: Item[], request: string, empty: string, tokenizer: Tokenizer): void {
  const markersIn = (text: string): string[] => [...new Set(text.match(MARKER))].sort();
  assert.deepEqual(markersIn(items.map(({ size }) => size.text).join("\n")), markersIn(request));
  const [ours, real] = [tokensIn(items), tokenizer.count(request) - tokenizer.count(empty)];
  assert.ok(Math.abs(ours - real) <= Math.max(0.05 * real, 60), `${ours} tokens predicted, and ${real} sent`);
}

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
        assertAgrees(predicted(project, id), await firstRequest(id, project), empty, tokenizerOfModel(model!));
      });
    }

    if (id !== "claude-code") return;
    it("is sent what we say of a plugin, and only once it is installed", async () => {
      const plugin = committedProject(MARKER_PLUGIN);
      const installed = await firstRequest(id, committedProject({}), { args: ["--plugin-dir", plugin] });
      assertAgrees(predicted(plugin, id, "plugin"), installed, empty, tokenizerOfModel(model!));
      assertAgrees(predicted(plugin, id), await firstRequest(id, plugin), empty, tokenizerOfModel(model!));
    });
  });
}
