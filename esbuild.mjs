import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const ENCODINGS = ["o200k_base", "cl100k_base"];
const GRAMMARS = ["", "-python", "-typescript", "-tsx"];

const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, file]) => fs.existsSync(file)));
const common = { bundle: true, minify: true, outdir: "dist", metafile: true, logLevel: "warning" };
const node = { ...common, platform: "node", target: "node20", mainFields: ["module", "main"] };

/** Each encoding is megabytes of source, so it gets a file of its own that is parsed on first use. */
const separateEncodings = {
  name: "separate-encodings",
  setup(builder) {
    builder.onResolve({ filter: /^gpt-tokenizer\/encoding\// }, (request) => ({
      path: `./${path.basename(request.path)}.js`,
      external: true,
    }));
  },
};

/** V8 reads 200,000 strings several times faster as JSON than as source. */
const ranksAsJson = {
  name: "ranks-as-json",
  setup(builder) {
    builder.onLoad({ filter: /bpeRanks[\\/]\w+\.js$/ }, async (request) => {
      const file = `${path.parse(request.path).name}.ranks.json`;
      fs.writeFileSync(`dist/${file}`, JSON.stringify((await import(pathToFileURL(request.path))).default));
      return { contents: `export default require("./${file}");` };
    });
  },
};

fs.rmSync("dist", { recursive: true, force: true });
fs.mkdirSync("dist");
await Promise.all([
  build({
    ...node,
    entryPoints: present({
      extension: "client/src/extension.ts",
      cli: "server/src/cli/main.ts",
      countWorker: "server/src/cli/countWorker.ts",
      server: "server/src/lsp/main.ts",
      replayWorker: "server/src/lsp/simulation/replayWorker.ts",
    }),
    external: ["vscode"],
    plugins: [separateEncodings],
  }),
  build({
    ...node,
    entryPoints: Object.fromEntries(ENCODINGS.map((name) => [name, `gpt-tokenizer/encoding/${name}`])),
    external: ["*.ranks.json"],
    plugins: [ranksAsJson],
  }),
  build({
    ...common,
    target: "es2022",
    entryPoints: present({ panel: "client/webview/panel.ts", report: "client/webview/report.ts" }),
  }),
]);
for (const grammar of GRAMMARS) {
  const file = `tree-sitter${grammar}.wasm`;
  fs.copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/${file}`);
}
