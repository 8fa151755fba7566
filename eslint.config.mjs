import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const PROTOCOL = ["vscode", "vscode-*"];
const DISK = ["fs", "fs/*", "node:fs", "node:fs/*"];
const folders = (...names) => names.map((name) => `**/${name}/**`);

/** What each layer may not know. docs/architecture.md gives the reasons. */
const BOUNDARIES = {
  "shared/src": [...PROTOCOL, "node:*", ...folders("server", "client")],
  client: folders("server"),
  "server/src/text": [
    ...PROTOCOL,
    ...DISK,
    ...folders("documents", "workspace", "rules", "fixes", "simulator", "lsp", "cli"),
  ],
  "server/src/{workspace,runtimes}": [
    ...PROTOCOL,
    ...folders("inventory", "rules", "fixes", "simulator", "lsp", "cli"),
  ],
  "server/src/{documents,code}": [
    ...PROTOCOL,
    ...DISK,
    ...folders("inventory", "rules", "fixes", "simulator", "lsp", "cli"),
  ],
  "server/src/{inventory,rules}": [...PROTOCOL, ...DISK, ...folders("fixes", "simulator", "lsp", "cli")],
  "server/src/fixes": [...PROTOCOL, ...DISK, ...folders("saving", "simulator", "lsp", "cli")],
  "server/src/saving": [...PROTOCOL, ...DISK, ...folders("simulator", "lsp", "cli")],
  "server/src/{recordings,simulator}": [
    ...PROTOCOL,
    ...folders("documents", "workspace", "inventory", "rules", "fixes", "lsp", "cli"),
  ],
  "server/src/usage": [...PROTOCOL, ...folders("rules", "fixes", "simulator", "lsp", "cli")],
  "server/src/cli": PROTOCOL,
  "server/src/lsp": ["vscode", ...folders("cli")],
};

export default defineConfig(
  { ignores: ["dist", ".cache", ".vscode-test", "examples"] },
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": ["error", { fixStyle: "inline-type-imports" }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  ...Object.entries(BOUNDARIES).map(([layer, group]) => ({
    files: [`${layer}/**/*.ts`],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ group, message: "See the layers in docs/architecture.md." }] }],
    },
  })),
);
