// How a model or a user calls upon a skill, a command, a subagent or a server, in each runtime's words.
import { canonicalPath, dirname, nameOf } from "../../files/paths";
import type { Context } from "../context";
import type { Listed } from "../conversation";
import { asObject, asText } from "../json/values";
import { serverOfTool } from "../listings";
import { argumentsOf, type ToolCall } from "../message";

/** Commands are invoked as skills are. A file's name is its path, as it was written. */
export interface Invocation {
  kind: Listed["kind"] | "tool" | "file";
  name: string;
}

const INVOKING_TOOLS: Record<string, [kind: Invocation["kind"], argument: string]> = {
  Skill: ["skill", "skill"],
  SlashCommand: ["skill", "command"],
  activate_skill: ["skill", "name"],
  skill: ["skill", "name"],
  Agent: ["subagent", "subagent_type"],
  Task: ["subagent", "subagent_type"],
  task: ["subagent", "subagent_type"],
  ReadMcpResourceTool: ["server", "server"],
  ListMcpResourcesTool: ["server", "server"],
  read_mcp_resource: ["server", "server"],
  list_mcp_resources: ["server", "server"],
  invoke_agent: ["subagent", "agent_name"],
  spawn_agent: ["subagent", "agent_type"],
};

const TYPED_SKILL = /^\s*(?:(?:<command-message>.*\s*)?<command-name>\/?|<skill>\s*<name>|<skill name=")([^<"\s]+)/;
/** opencode puts a typed skill's text in the prompt, and ends it so. */
const SKILL_FOLDER = /\nBase directory for this skill: .*[/\\](.+)\nRelative paths /;
const FILE_READER = /^(?:read|read_file|view)$/i;
const SHELL = /^(?:bash|powershell|exec|exec_command|shell|shell_command|local_shell|run_shell_command)$/i;
/** A command that prints files, up to the end of it or to where its output is sent. */
const PRINTING = /\b(?:cat|sed(?! -i)|head|tail|nl|bat|less|Get-Content)\s[^|;&>\n]{1,500}/g;
const MARKDOWN_FILE = /(?<![^\s"'`])[^\s"'`]+\.mdc?\b/g;

/** Those in what was said since the model last spoke. */
export function invokedByUser(context: Context | undefined): Invocation[] {
  const found: Invocation[] = [];
  for (let link = context; link && link.message.role !== "assistant"; link = link.previous) {
    for (const { kind, text } of link.message.parts) {
      const name = kind === "text" && (TYPED_SKILL.exec(text) ?? SKILL_FOLDER.exec(text))?.[1];
      // A server's prompt is typed as a command.
      const server = name && serverOfTool(name);
      if (name) found.push(server ? { kind: "server", name: server } : { kind: "skill", name });
    }
  }
  return found;
}

export function invokedBy(call: ToolCall): Invocation[] {
  const { name: tool, text } = call;
  const found: Invocation[] = [{ kind: "tool", name: tool }];
  if (Object.hasOwn(INVOKING_TOOLS, tool)) {
    const [kind, argument] = INVOKING_TOOLS[tool]!;
    const args = asObject(argumentsOf(call));
    // Only a skill's name is followed by arguments.
    const name = (kind === "skill" ? /^\/?(\S+)/ : /(.+)/).exec(asText(args[argument] ?? args.command) ?? "")?.[1];
    if (name) found.push({ kind, name });
  }
  // Codex calls tools from inside a script.
  const tools = tool === "exec" ? (text.match(/\bmcp__\w+/g) ?? []) : [call.namespace ?? tool];
  for (const name of tools.map(serverOfTool)) if (name) found.push({ kind: "server", name });
  for (const [, name] of tool === "exec" ? text.matchAll(/\btools\.(\w+)/g) : [])
    found.push({ kind: "tool", name: name! });
  for (const name of filesReadBy(call)) found.push({ kind: "file", name });
  return found;
}

/** To read a `SKILL.md` is to invoke the skill that its folder is named after. */
export function keyOfInvocation({ kind, name }: Invocation): string {
  if (kind !== "file") return `${kind} ${kind === "server" ? serverKey(name) : name}`;
  const path = canonicalPath(name);
  return /^skill\.md$/i.test(nameOf(path)) ? `skill ${nameOf(dirname(path))}` : `file ${nameOf(path)}`;
}

/** In a tool's name, a runtime replaces a server's punctuation. */
export function serverKey(name: string): string {
  return name.replace(/\W/g, "_");
}

/** By the runtime's own tool, which is what brings in a rule for that path. */
export function fileOpenedBy(call: ToolCall): string[] {
  const {
    filePath,
    file_path: file = filePath,
    path = file,
  } = FILE_READER.test(call.name) ? asObject(argumentsOf(call)) : {};
  return typeof path === "string" ? [path] : [];
}

function filesReadBy(call: ToolCall): string[] {
  if (!call.text.includes(".md")) return [];
  if (!SHELL.test(call.name)) return fileOpenedBy(call);
  const args = argumentsOf(call);
  const { cmd, command = cmd, workdir } = asObject(args);
  const script = [command ?? args].flat().filter(asText).join(" ");
  const folder = asText(workdir) ?? /\bcd ["']?([^\s"';&]+)|\bworkdir"?: *["']([^"']+)/.exec(script)?.slice(1).join("");
  const names = (script.match(PRINTING) ?? []).flatMap((each) => each.match(MARKDOWN_FILE) ?? []);
  return names.map((name) => (folder && !/^[/~$]|^\w:/.test(name) ? `${folder}/${name}` : name));
}
