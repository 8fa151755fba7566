import { RUNTIMES } from "../../server/src/runtimes/runtimes";
import { assertAgrees, opened, predicted } from "./support/agreement";
import { firstRequest } from "./support/firstRequest";
import { committedProject } from "./support/launch";
import { MARKER_PLUGIN, MARKER_PROJECTS } from "./support/markerProjects";

for (const { id, title, base } of RUNTIMES) {
  if (!base) continue;
  describe(`${title} ${base.measured.version}`, () => {
    let empty: string;
    before(async () => (empty = await firstRequest(id, committedProject({}))));

    for (const model of Object.keys(base.measured.models)) {
      it(`sends its own prompt and tools on ${model}`, async () => {
        const project = committedProject({});
        const request = await firstRequest(id, project, { model });
        assertAgrees(opened(project, id, { flags: { model } }).account, request);
      });
    }

    for (const [name, { files, links, runtimes = [id] }] of Object.entries(MARKER_PROJECTS)) {
      if (!runtimes.includes(id)) continue;
      it(`is sent what we say of ${name}`, async () => {
        const project = committedProject(files, links);
        assertAgrees(predicted(project, id), await firstRequest(id, project), empty);
      });
    }

    if (id !== "claude-code") return;
    it("is sent what we say of a plugin, and only once it is installed", async () => {
      const plugin = committedProject(MARKER_PLUGIN);
      const installed = await firstRequest(id, committedProject({}), { args: ["--plugin-dir", plugin] });
      assertAgrees(predicted(plugin, id, "plugin"), installed, empty);
      assertAgrees(predicted(plugin, id), await firstRequest(id, plugin), empty);
    });
  });
}
