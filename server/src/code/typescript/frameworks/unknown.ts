import { UNKNOWN_FRAMEWORK } from "../../tool";
import type { ScriptFramework } from "../framework";

export const SCHEMA_KEYS = ["inputSchema", "input_schema", "parameters", "schema"];

/** For an object that describes a tool, where what registers it is the user's own or a library that we do not know. */
export const unknownFramework: ScriptFramework = {
  name: UNKNOWN_FRAMEWORK,
  modules: /^$/,
  declarers: [],

  describe({ declarer, optionsAt, schemas, gaps }) {
    gaps.add(declarer ? `what ${declarer} does with it` : "what registers it");
    const options = optionsAt(0);
    const schema = SCHEMA_KEYS.map((key) => options.get(key)).find(Boolean);
    return {
      name: options.get("name") ?? options.get("id"),
      description: options.get("description"),
      parameters: schema ? schemas.of(schema, { target: "draft-7", io: "input" }) : { type: "object" },
    };
  },
};
