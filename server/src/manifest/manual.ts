// The reference in docs/ that repeats the source. `npm run manifest` writes it, and a test fails while it is stale.
import fs from "node:fs";
import type { Command, Option } from "commander";
import { formatNumber } from "../../../shared/src/format";
import { createProgram } from "../cli/program";
import { packageFile } from "../packageFiles";
import { DEFAULT_BUDGETS } from "../project/configuration";
import { configurationSchema } from "../rules/configurationSchema";
import { RUNTIMES } from "../runtimes/runtimes";
import { policySchema } from "../simulator/policy";
import { jsonSchemaOf, schemasAt, type JsonSchema } from "../text/readSettings";

/** Keys whose inner keys have a list of their own, or repeat the top level. */
const NOT_OPENED = ["agents", "budgets", "overrides", "rules", "runtime_limits"];

const BLOCKS: Record<string, () => string[]> = {
  commands: () =>
    createProgram().commands.flatMap((command) => [
      "",
      `**\`${usageOf(command)}\`**: ${prose(command.description())}.`,
      ...(command.options.length > 0 ? ["", ...command.options.map(optionLine)] : []),
    ]),
  configuration: () => settingLines(jsonSchemaOf(configurationSchema())),
  policy: () => settingLines(jsonSchemaOf(policySchema)),
  budgets: () =>
    Object.entries(DEFAULT_BUDGETS).map(([name, limits]) => {
      const defaults = Object.entries(limits).map(([unit, value]) => `${unit}: ${value}`);
      const subject = descriptionAt(jsonSchemaOf(configurationSchema()), ["budgets", name]);
      return `- \`${name}: { ${defaults.join(", ")} }\` ${subject}`;
    }),
  runtimes: () => [
    "| Runtime | Measured version | Default model | Marks |",
    "| --- | --- | --- | --- |",
    ...RUNTIMES.map(
      ({ id, base, model, marks }) =>
        `| ${code([id])} | ${base?.measured.version ?? ""} | ${model ?? ""} | ${code(marks)} |`,
    ),
  ],
  limits: () =>
    RUNTIMES.filter(({ limits }) => Object.keys(limits).length > 0).flatMap(({ id, limits }) => [
      `- \`${id}\``,
      ...Object.entries(limits).map(
        ([name, { value, meaning, source, secondHand }]) =>
          `  - \`${name}\`, ${formatNumber(value)}: ${meaning}${secondHand ? ` Second-hand, from ${source}.` : ""}`,
      ),
    ]),
};

export function manualPages(): string[] {
  const names = fs.readdirSync(packageFile("docs")).filter((name) => name.endsWith(".md"));
  return names.map((name) => packageFile(`docs/${name}`));
}

export function withGeneratedBlocks(page: string): string {
  return page.replace(
    /(<!-- generated: (\w+) -->)[^]*?(?=<!-- end -->)/g,
    (_, mark: string, name: string) => `${mark}\n${BLOCKS[name]!().join("\n")}\n`,
  );
}

function usageOf(command: Command): string {
  const names = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? "..." : "");
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [command.name(), ...names].join(" ");
}

function optionLine({ flags, description, argChoices, defaultValue, mandatory }: Option): string {
  const byDefault = defaultValue === undefined || argChoices ? "" : ` (default: ${String(defaultValue)})`;
  const meaning = argChoices?.map((choice) => (choice === defaultValue ? `${choice} (default)` : choice)).join(", ");
  return `- \`${flags}\`${mandatory ? ", required" : ""}: ${meaning ?? prose(description)}${byDefault}`;
}

function settingLines(root: JsonSchema, path: string[] = []): string[] {
  if (NOT_OPENED.includes(path[0]!)) return [];
  const schema = schemasAt(root, path).find(({ type }) => type === "object");
  if (schema && !schema.properties) return settingLines(root, [...path, "*"]);
  const indent = "  ".repeat(path.filter((key) => key !== "*").length);
  return Object.keys(schema?.properties ?? {})
    .filter((key) => key !== "$schema")
    .flatMap((key) => [
      `${indent}- \`${key}\`: ${descriptionAt(root, [...path, key])}`,
      ...settingLines(root, [...path, key]),
    ]);
}

function descriptionAt(root: JsonSchema, path: string[]): string {
  const schemas = schemasAt(root, path);
  const choices = schemas.flatMap((schema) => schema.enum ?? []).map(String);
  const text = prose(schemas.find(({ description }) => description)!.description!);
  return choices.length > 0 ? `${text} One of ${code(choices)}.` : text;
}

function code(names: string[]): string {
  return names.map((name) => `\`${name}\``).join(", ");
}

/** Help is plain text, where Markdown would read tags and emphasis. */
function prose(text: string): string {
  return text.replace(/[<*]/g, "\\$&");
}
