import { quantity } from "../../../shared/src/format";
import type { Account } from "../inventory/accounts/account";
import { tokensIn } from "../inventory/item";
import { mcpServersOf } from "../inventory/servers/mcpServers";
import type { Workspace } from "../project/workspace";
import type { Saving } from "./saving";

/** Fewer are likely all to be in use. */
const WORTH_CHOOSING = 5;

/** For each server whose tools a runtime sends whole on every call. */
export function inMcpTools(workspace: Workspace, { reader, standing }: Account): Saving[] {
  const how = reader?.runtime.mcp?.advice;
  if (!how) return [];
  return mcpServersOf(workspace, reader).flatMap(({ name, file, capturePath }) => {
    const tools = standing.filter(({ kind, source }) => kind === "tool" && source.path === capturePath);
    if (tools.length < WORTH_CHOOSING) return [];
    const source = workspace.read(file)!;
    const line = source.positionAt(Math.max(0, source.text.indexOf(name))).line + 1;
    const title = `Send only those of ${name}'s ${quantity(tools.length, "tool")} that you use`;
    return [{ path: file, line, title, how, tokens: tokensIn(tools), isSure: false }];
  });
}
