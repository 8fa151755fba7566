import fs from "node:fs";
import path from "node:path";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const BASE = ["errors", "pace", "packageFiles", "remembered", "text", "threads"];
const REPLAY = ["recordings", "prices", "simulator"];
const PROJECT = [...BASE, "documents", "code", "runtimes", "files", "project"];

/** What each folder of server/src may import, besides itself and shared/. docs/architecture.md gives the reasons. */
const LAYERS = {
  "packageFiles.ts": ["errors"],
  "threads.ts": ["errors", "pace", "packageFiles"],
  text: BASE,
  files: BASE,
  documents: [...BASE, "files"],
  code: [...BASE, "files"],
  runtimes: [...BASE, "documents", "files"],
  project: [...BASE, "files", "documents", "runtimes", "prices"],
  inventory: PROJECT,
  rules: [...PROJECT, "inventory"],
  fixes: [...PROJECT, "inventory", "rules"],
  plan: [...PROJECT, ...REPLAY, "inventory", "rules", "fixes", "saving", "usage"],
  verify: [...PROJECT, "inventory", "fixes/change"],
  saving: [...BASE, "files", "project", "fixes"],
  recordings: [...BASE, "files/paths"],
  prices: ["recordings"],
  simulator: [...BASE, "runtimes", "recordings", "prices"],
  usage: [...BASE, "files", "project", "inventory", "recordings", "prices"],
  capture: [...PROJECT, "inventory"],
  manifest: [...BASE, "project", "rules", "runtimes", "simulator", "cli/program"],
  api: [...PROJECT, ...REPLAY, "inventory", "rules", "fixes", "plan", "verify", "saving", "usage", "capture"],
  lsp: ["api"],
  cli: ["api", "lsp/main"],
};

const layers = {
  create({ filename, report }) {
    const inServer = (file) => path.relative(`${import.meta.dirname}/server/src`, file).replaceAll("\\", "/");
    const [layer] = inServer(filename).split("/");
    const check = ({ source }) => {
      const target = source?.value?.startsWith(".") && inServer(path.resolve(filename, "..", source.value));
      if (!target || target.startsWith("..")) return;
      if ([layer, ...(LAYERS[layer] ?? [])].some((allowed) => `${target}/`.startsWith(`${allowed}/`))) return;
      report({ node: source, message: `${layer} may not import ${target}. See docs/architecture.md.` });
    };
    const nodes = ["ImportDeclaration", "ImportExpression", "ExportNamedDeclaration", "ExportAllDeclaration"];
    return Object.fromEntries(nodes.map((node) => [node, check]));
  },
};

/** The project's own files that a file imports, types included. */
const importsOf = (file) =>
  Array.from(fs.readFileSync(file, "utf8").matchAll(/^(?:import|export|\}) .*from "(\.[^"]*)";$/gm), ([, to]) =>
    fileAt(file, to),
  );
const fileAt = (from, to) =>
  [".ts", ".tsx", "/index.ts"]
    .map((ending) => path.resolve(from, "..", to) + ending)
    .find((each) => fs.existsSync(each));
const imported = new Map();

const noCircles = {
  create({ filename, report }) {
    const seen = new Set([undefined]);
    const leadsBack = (file) => {
      if (file === filename) return true;
      if (seen.size === seen.add(file).size) return false;
      if (!imported.has(file)) imported.set(file, importsOf(file));
      return imported.get(file).some(leadsBack);
    };
    const check = ({ source }) => {
      if (!source?.value.startsWith(".") || !leadsBack(fileAt(filename, source.value))) return;
      report({ node: source, message: `${source.value} imports this file in turn.` });
    };
    return { ImportDeclaration: check, ExportNamedDeclaration: check };
  },
};

const PROTOCOL = ["vscode", "vscode-*"];
const DISK = ["fs", "fs/*", "node:fs", "node:fs/*"];
const NETWORK = ["node:http", "node:https", "node:net"];

/** The modules that each part may not use. A later entry replaces an earlier one. */
const FORBIDDEN = {
  "shared/src": [...PROTOCOL, "node:*", "**/server/**", "**/client/**"],
  client: ["**/server/src/**"],
  "server/src": [...PROTOCOL, ...NETWORK],
  "server/src/{text,documents,code,runtimes,inventory,rules,fixes,plan,verify,saving}": [
    ...PROTOCOL,
    ...NETWORK,
    ...DISK,
  ],
  "server/src/capture": PROTOCOL,
  "server/src/lsp": ["vscode", ...NETWORK],
};

export default defineConfig(
  { ignores: ["dist", ".cache", ".vscode-test", "examples"] },
  js.configs.recommended,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": ["error", { fixStyle: "inline-type-imports" }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  { plugins: { project: { rules: { layers, "no-circles": noCircles } } } },
  { files: ["server/src/**/*.ts"], rules: { "project/layers": "error" } },
  { files: ["{client,server,shared}/**/*.{ts,tsx}"], rules: { "project/no-circles": "error" } },
  {
    files: ["server/src/cli/**/*.ts"],
    ignores: ["server/src/cli/terminal.ts"],
    rules: {
      "no-console": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector: "MemberExpression[object.property.name=/^std(out|err)$/][property.name='write']",
          message: "Print through cli/terminal.ts.",
        },
      ],
    },
  },
  ...Object.entries(FORBIDDEN).map(([layer, group]) => ({
    files: [`${layer}/**/*.{ts,tsx}`],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ group, message: "See the layers in docs/architecture.md." }] }],
    },
  })),
);
