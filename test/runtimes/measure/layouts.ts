// Where each runtime's request holds its parts, and the projects that show the parts that settings do not simply hide.
import { isObject } from "../../../shared/src/objects";
import { toolsByName } from "../../../server/src/runtimes/kit/base";
import { MAIN_PROMPT, type MeasuredPart } from "../../../server/src/runtimes/runtime";
import { promptOf } from "../support/firstRequest";

type Files = Record<string, string>;

interface Layout {
  /** Where a list stands in the prompt, and each entry in it. An entry's first group is its name. */
  lists: { kind: "skill" | "subagent"; within?: RegExp; entry: RegExp }[];
  /** Parts of the prompt that can be found by their edges. */
  found?: Record<string, RegExp>;
  /** For a part of the prompt, a project that differs from an empty one by that part. */
  probes: Record<string, Files>;
  /** Tools that come and go with another, and so count as that one. */
  aliases?: Record<string, string>;
  /** Its sessions record the tools and the system text, and the guidance on a tool lies elsewhere. */
  isRecorded?: boolean;
  /** Projects in which it has further tools. */
  extras?: Files[];
}

const json = (file: string) => (values: object) => ({ [file]: JSON.stringify(values) });
const [claude, gemini] = [json(".claude/settings.json"), json(".gemini/settings.json")];
const codex = (text: string): Files => ({ ".codex/config.toml": text });
const element = (tag: string): RegExp => new RegExp(` *<${tag}>\\s*<name>(.+?)</name>[^]*?</${tag}>\\n`, "g");
const BULLET = /^- ([\w-]+): .*\n(?:(?!- ).+\n)*/gm;
const OWN = "---\nname: own\ndescription: Ours.\n---\nBe brief.\n";

export const LAYOUTS: Record<string, Layout> = {
  "claude-code": {
    lists: [
      { kind: "skill", within: /Skill tool:\n\n[^]*?\n(?=\n|<)/, entry: BULLET },
      { kind: "subagent", within: /for the Agent tool:\n[^]*?\n(?=\n|<)/, entry: BULLET },
    ],
    isRecorded: true,
    found: { "Git status": /gitStatus[^]*?<\/system-reminder>/ },
    probes: {
      [MAIN_PROMPT]: { ...claude({ agent: "own" }), ".claude/agents/own.md": OWN },
      "Coding guidance": { ...claude({ outputStyle: "own" }), ".claude/output-styles/own.md": OWN },
      "Explanatory style": claude({ outputStyle: "Explanatory" }),
      "Learning style": claude({ outputStyle: "Learning" }),
      "Workflow's manual": claude({ skillOverrides: { "workflow-authoring": "off" } }),
    },
    extras: [claude({ env: { ENABLE_TOOL_SEARCH: "false" } })],
  },
  codex: {
    aliases: { list_agent_models: "collaboration", multi_agent_v1: "collaboration" },
    lists: [{ kind: "skill", entry: /^- ([\w-]+): \(file: .*\n/gm }],
    probes: {
      [MAIN_PROMPT]: { ...codex('model_instructions_file = "own.md"'), ".codex/own.md": "Be brief.\n" },
      "How to ask for approval": codex('approval_policy = "never"'),
      "The sandbox's folders": codex('sandbox_mode = "read-only"'),
      "Heading of the skills": codex("skills.include_instructions = false"),
      "Descriptions of its own skills": codex("features.omit_skill_descriptions = false"),
    },
  },
  "gemini-cli": {
    lists: [
      { kind: "skill", entry: element("skill") },
      { kind: "subagent", entry: element("subagent") },
      { kind: "subagent", entry: /^- (\w+) -> .*\n/gm },
    ],
    probes: {
      "Heading of the skills": gemini({ skills: { enabled: false } }),
      "Heading of the subagents": gemini({ experimental: { enableAgents: false } }),
      "Heading of the folder tree": gemini({ context: { includeDirectoryTree: false } }),
    },
    extras: [
      gemini({ tools: { allowed: ["run_shell_command", "write_file", "replace", "web_fetch", "activate_skill"] } }),
    ],
  },
  "copilot-cli": { lists: [{ kind: "skill", entry: element("skill") }], probes: {} },
  opencode: {
    lists: [
      { kind: "skill", entry: element("skill") },
      {
        kind: "subagent",
        within: /Available agent types and[^]*?","input_schema"/,
        entry: /\\n- ([\w-]+): (?:(?!\\n|","input).)*/g,
      },
    ],
    probes: { [MAIN_PROMPT]: json("opencode.json")({ agent: { build: { prompt: "Be brief." } } }) },
  },
  pi: {
    lists: [],
    probes: { [MAIN_PROMPT]: { ".pi/SYSTEM.md": "Be brief.\n" } },
    extras: [json(".pi/settings.json")({ defaultTools: ["+grep", "+find", "+ls"] })],
  },
};

export type Piece = Pick<MeasuredPart, "kind" | "name"> & { text: string };

/** The parts that can be seen in a request. */
export function piecesIn(id: string, request: Record<string, unknown>): Piece[] {
  const { lists, found = {}, aliases = {} } = LAYOUTS[id]!;
  const prompt = promptOf(request);
  const inInput = [request.input]
    .flat()
    .filter(isObject)
    .flatMap(({ tools }) => tools ?? []);
  return [
    ...Object.entries(found).map(([name, edges]): Piece => ({
      kind: "prompt",
      name,
      text: edges.exec(prompt)?.[0] ?? "",
    })),
    ...toolsByName([request.tools ?? [], inInput].flat()).map(([name, text]): Piece => ({
      kind: "tool",
      name: aliases[name] ?? name,
      text,
    })),
    ...lists.flatMap(({ kind, within = /[^]*/, entry }) =>
      Array.from((within.exec(prompt)?.[0] ?? "").matchAll(entry), ([text, name]) => ({ kind, name: name!, text })),
    ),
  ];
}
