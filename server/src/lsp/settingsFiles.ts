import type * as z from "zod";
import { policySchema } from "../api/replay";
import { CONFIGURATION_NAMES, configurationSchema } from "../workspace/configuration";
import { nameOf } from "../workspace/paths";

export function isPolicyPath(path: string): boolean {
  return /[./]token-policy\.(?:ya?ml|json)$/i.test(path);
}

/** The schema of a configuration or policy file. Nothing for any other file. */
export function schemaFor(path: string): z.ZodType | undefined {
  if (CONFIGURATION_NAMES.some((name) => name === nameOf(path))) return configurationSchema;
  return isPolicyPath(path) ? policySchema : undefined;
}
