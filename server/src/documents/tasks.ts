// Scripts and targets: how a text calls one, and how a manifest defines it.
import { asObject } from "../../../shared/src/objects";
import { parseValues } from "../text/dataFiles";
import { oncePerVersion, type SourceText, type Span } from "../text/sourceText";

export interface Runner {
  /** What it calls a task. */
  noun: string;
  /** The words before a task's name, as a pattern. */
  call: string;
  manifests: string[];
  /** What each task does, by its name. Nothing for a manifest that cannot be read. */
  tasksIn(manifest: SourceText): Map<string, string> | undefined;
  /** Global, with the other manifests that one takes in as its first group. */
  includes?: RegExp;
  /** Where a file is a task too. */
  folders?: string[];
}

const RUNNERS: Runner[] = [
  {
    noun: "script",
    call: "(?:npm|pnpm|yarn|bun) run(?:-script)?|npm(?= (?:test|start)\\b)|(?:pnpm|yarn)(?! (?:run|i|install|add|remove|exec|dlx)\\b)",
    manifests: ["package.json"],
    tasksIn: mappingAt("scripts"),
  },
  {
    noun: "target",
    call: "make",
    manifests: ["GNUmakefile", "Makefile", "makefile"],
    tasksIn: recipes(/^(\w[\w./ -]*?) *:(?![:]?=)(.*(?:\n\t.*)*)/gm),
    includes: /^[-s]?include +(.+)/gm,
  },
  {
    noun: "recipe",
    call: "just",
    manifests: ["justfile", "Justfile", ".justfile"],
    tasksIn: recipes(/^(?:alias +(?=\S+ *:=)|@?(?![^:\n]*:=))([\w-]+)[^:\n]*:(.*(?:\n[ \t].*)*)/gm),
    includes: /^import\?? +["'](.+)["']/gm,
  },
  {
    noun: "task",
    call: "mise run",
    manifests: ["mise.toml", ".mise.toml"],
    tasksIn: mappingAt("tasks"),
    folders: ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"],
  },
  { noun: "task", call: "task", manifests: ["Taskfile.yml", "Taskfile.yaml"], tasksIn: mappingAt("tasks") },
];

function mappingAt(key: string): Runner["tasksIn"] {
  return oncePerVersion((manifest) => {
    const { values, problem } = parseValues(manifest);
    const tasks = Object.entries(asObject(values[key]));
    return problem ? undefined : new Map(tasks.map(([name, body]) => [name, JSON.stringify(body)]));
  });
}

function recipes(pattern: RegExp): Runner["tasksIn"] {
  return oncePerVersion(
    ({ text }) =>
      new Map(
        [...text.matchAll(pattern)].flatMap(([, names, body]) => names!.split(/ +/).map((name) => [name, body!])),
      ),
  );
}

/** The span is that of the name. */
export interface TaskCall extends Span {
  runner: Runner;
  name: string;
}

/** At the start of code, of a line or of a command, since "make" and "just" are words too. */
const CALL = new RegExp(
  `(?<=(?:^[ \\t]{0,12}(?:\\$ )?|\`|&& |; )|\\b(?=npm|pnpm|mise))(?:${RUNNERS.map(({ call }) => `(${call})`).join("|")}) (\\w(?:[\\w:./-]*\\w)?)(?![\\w:*<{-])`,
  "gm",
);
const IN_ANOTHER_FOLDER = /\bcd |\s(?:-[wCF]|--(?:workspace|prefix|filter|cwd|dir))\b/;

/** Those that the nearest manifest would have to define. */
export function taskCallsIn(text: string): TaskCall[] {
  return [...text.matchAll(CALL)].flatMap(({ index, 0: call, ...groups }) => {
    const end = index + call.length;
    const [before] = /[^`\n]*$/.exec(text.slice(Math.max(0, index - 100), index))!;
    const [after] = /^[^`\n]*/.exec(text.slice(end, end + 100))!;
    if (IN_ANOTHER_FOLDER.test(before + after)) return [];
    const name = groups[RUNNERS.length + 1]!;
    return { runner: RUNNERS.find((_, at) => groups[at + 1])!, name, start: end - name.length, end };
  });
}
