// What the stand-in says, so that a program takes it and goes on to its next call.
import type * as Sampler from "openapi-sampler";
import { settingAt } from "../../../shared/src/settingsTree";
import { CALL_ID, standingPartOf, type Json, type ModelApi, type Reply } from "./apis/api";

/** What the frameworks call a tool that only carries the answer. */
const CARRIES_ANSWER = /^(?:final_|extract|respon|structured)|(?:output|response|result|answer)$/i;

export function replyTo(api: ModelApi, body: Json): Reply {
  const { tools, output_schema } = standingPartOf(api, body);
  const choice = body.tool_choice ?? body.function_call;
  const named = settingAt({ choice }, ["choice", "name"]) ?? settingAt({ choice }, ["choice", "function", "name"]);
  const mustCall = choice === "required" || settingAt({ choice }, ["choice", "type"]) === "any";
  // The program would really run a tool that we picked, so we pick none that may act.
  const forced = tools.find(
    ({ name }) => name === named || (mustCall && (tools.length === 1 || CARRIES_ANSWER.test(name))),
  );
  const hasCalled = JSON.stringify(api.messagesOf(body).slice(-2)).includes(CALL_ID);
  if (forced && !hasCalled) return { tool: forced.name, text: sampleOf(forced.parameters) };
  const format = settingAt(body, ["response_format", "type"]) ?? settingAt(body, ["text", "format", "type"]);
  return { text: output_schema ? sampleOf(output_schema) : format === "json_object" ? "{}" : "Done." };
}

function sampleOf(schema: Json): string {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Few programs need it.
  const { sample } = require("openapi-sampler") as typeof Sampler;
  try {
    return JSON.stringify(sample(schema, { quiet: true }, schema) ?? {});
  } catch {
    // Such as a reference to nothing, which no answer fits.
    return "{}";
  }
}
