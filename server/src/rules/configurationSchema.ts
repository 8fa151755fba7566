import { configurationSchemaFor, type ConfigurationSchema } from "../project/configuration";
import { RULES } from "./findings";

let schema: ConfigurationSchema | undefined;

/** Built on first use, since most projects have no configuration. */
export function configurationSchema(): ConfigurationSchema {
  return (schema ??= configurationSchemaFor(RULES.map(({ id }) => id)));
}
