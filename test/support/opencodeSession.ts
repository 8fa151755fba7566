type Json = Record<string, unknown>;

export const wrote = (text: string): Json => ({ type: "text", text });

export const ran = (tool: string, output: string, state: Json = {}): Json => ({
  ...{ type: "tool", tool, callID: `call ${output.length}${output[0]}` },
  state: { status: "completed", input: {}, output, ...state },
});

/** As `opencode export` writes it. Message N has the id `mN`, and was made N ms after `start`. */
export function opencodeSession(messages: [role: string, parts: Json[], facts?: Json][], start = 1000): Json {
  return {
    info: { id: `ses_${start}`, version: "1.19.5", time: { created: start } },
    messages: messages.map(([role, parts, facts], index) => ({
      info: { id: `m${index}`, role, modelID: "claude-sonnet-4-5", time: { created: start + index }, ...facts },
      parts,
    })),
  };
}
