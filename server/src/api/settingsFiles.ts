// Our own settings: the configuration, policy files, and the editor's.
import type * as z from "zod";
import type { Severity } from "../../../shared/src/rules";
import { configurationSchema } from "../rules/configurationSchema";
import { parseSettings } from "../text/readSettings";
import type { SourceText } from "../text/sourceText";
import type { Problem } from "../text/yaml";
import { CONFIGURATION_NAMES, type Configuration } from "../project/configuration";
import { dirname, nameOf } from "../files/paths";
import { filesUnder } from "../project/search";
import { configurationAt } from "../project/settings";
import { query, type Workspace } from "../project/workspace";
import { policySchema } from "./replay";

export { skillAt } from "../inventory/skills/skills";
export type { ContextMode } from "../documents/skill";
export { jsonSchemaOf, schemasAt, soundSettings, type JsonSchema } from "../text/readSettings";
export { keyPathAt } from "../text/yaml";
export { configurationIn, doubtAboutModel } from "../project/settings";
export { configurationSchema, type Configuration };

export function isPolicyPath(path: string): boolean {
  return /[./]token-policy\.(?:ya?ml|json)$/i.test(path);
}

function isConfigurationPath(path: string): boolean {
  return CONFIGURATION_NAMES.some((name) => name === nameOf(path));
}

/** The folders under a root that have a configuration file. */
export const configuredFoldersUnder = query((workspace, root) =>
  filesUnder(workspace, root).filter(isConfigurationPath).map(dirname),
);

/** The schema of a configuration or policy file. Nothing for any other file. */
export function schemaFor(path: string): z.ZodType | undefined {
  return isConfigurationPath(path) ? configurationSchema() : isPolicyPath(path) ? policySchema : undefined;
}

type RatedProblem = Problem & { severity: Severity };

/** Nothing for a file that is neither. */
export function problemsInSettings(workspace: Workspace, source: SourceText): RatedProblem[] | undefined {
  const as = (severity: Severity, problems: Problem[] = []): RatedProblem[] =>
    problems.map((problem) => ({ ...problem, severity }));
  if (isPolicyPath(source.path)) return as("error", parseSettings(source, policySchema).problems);
  if (!isConfigurationPath(source.path)) return undefined;
  const { problems, warnings } = configurationAt(workspace, source.path);
  return [...as("error", problems), ...as("warning", warnings)];
}
