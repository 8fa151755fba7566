import ignore from "ignore";
import { settingAt } from "../../../shared/src/settingsTree";
import { textIn } from "../documents/card";
import { relative } from "../files/paths";
import { folderTree } from "./kit/folderTree";
import { byDepth, nearMiss, stringsIn } from "./kit/instructions";
import { skillElement } from "./kit/lines";
import { chosenTools, mapLaunch, usualLaunch } from "./kit/mcp";
import { described, skillFolders } from "./kit/shelves";
import { isRefusal, type ImportRules, type Runtime, type Site } from "./runtime";

const VERSION = "0.72.0";
const SEEN = `requests of Gemini CLI ${VERSION}`;
const MODEL = "gemini-3.1-pro-preview";
const TREE = { most: 200, closed: ["node_modules", ".git", "dist", "__pycache__"] };
const WITHOUT_TREE = { o200k_base: -68, "claude-3": -78, "claude-4.7": -101 };
/** A parameter of its own that it adds to every tool. */
const ADDED_PARAMETER = { o200k_base: 54, "claude-3": 58, "claude-4.7": 82 };

const IMPORTS: ImportRules = {
  pattern: /(?<=^|\s)@([A-Za-z./]\S{0,1024})/g,
  notIn: "backticks",
  repeats: true,
  // The comments take the place of the `@path`, which the importing file's own text already counts.
  frame: (_, target) => `<!-- Imported from: -->\n\n<!-- End of import from: ${target} -->`,
  failure: (path) => `<!-- Import failed: - ENOENT: no such file or directory, access '${path}' -->`,
};

export const geminiCli: Runtime = {
  id: "gemini-cli",
  title: "Gemini CLI",
  model: MODEL,
  measured: { version: VERSION, bases: { [MODEL]: { o200k_base: 8170 } } },
  marks: [".gemini", "GEMINI.md"],
  loadsByName: [".gemini", "GEMINI.md"],
  limits: {
    import_hops: { value: 5, meaning: "How deep @ imports are followed.", source: SEEN },
    skill_chars: {
      value: 65_000,
      meaning: "Roughly the characters of a skill that are sent once it is active.",
      source: SEEN,
    },
  },
  settings: {
    files: [".gemini/settings.json"],
    userFiles: [".gemini/settings.json"],
    model: (values) => settingAt(values, ["model", "name"]),
  },
  instructions: {
    places: namesIn,
    userPlaces: [".gemini/GEMINI.md"],
    above: "repository",
    onDemand: { files: /\/GEMINI\.md$/, skills: ".agents/skills" },
    heading: { o200k_base: 14 },
    loading(file) {
      const misplaced = nearMiss(file, "GEMINI.md", ".gemini");
      if (misplaced || !namesIn(file.site).includes(file.name)) return misplaced;
      const frame = `--- Context from: ${file.path} ---\n--- End of Context from: ${file.path} ---\n`;
      return { load: file.isUsers ? "always" : byDepth(file), frame, imports: IMPORTS };
    },
  },
  listings: [
    {
      shelves: [
        {
          kind: "skill",
          folders: [".agents/skills", ".gemini/skills"],
          tolerates: "broken",
          finds: skillFolders({ depth: 1, entersSkills: true }),
          describe(card, { settings }) {
            const entry = described(card, "broken", { name: true });
            const isOff =
              !isRefusal(entry) && stringsIn(settingAt(settings, ["skills", "disabled"])).includes(entry.name);
            return isOff ? undefined : entry;
          },
          limits: () => ["skill_chars"],
        },
      ],
      line: ({ name, description, path }) => skillElement({ name, description, location: path }, "  "),
    },
  ],
  mcp: {
    files: [".gemini/settings.json"],
    userFiles: [".gemini/settings.json"],
    key: "mcpServers",
    fills: { variableFiles: [".gemini/.env", ".env"] },
    launch(entry) {
      const launch = usualLaunch({ ...entry, url: entry.httpUrl ?? entry.url });
      return launch && mapLaunch(launch, (text) => text.replace(/\$([A-Za-z_]\w*)/g, "${$1}"));
    },
    isOff({ name }, { settings }) {
      const [allowed, excluded] = ["allowed", "excluded"].map((key) => stringsIn(settingAt(settings, ["mcp", key])));
      return excluded!.includes(name) || (allowed!.length > 0 && !allowed!.includes(name));
    },
    send: ({ name: server, entry, instructions, tools, first_page: firstPage = tools.length }) => ({
      cuts: firstPage < tools.length ? [`the list of ${tools.length} tools at its first page, of ${firstPage}`] : [],
      instructions:
        instructions &&
        `The following are instructions provided by the tool server '${server}':\n` +
          `---[start of server instructions]---\n${instructions}\n---[end of server instructions]---\n`,
      tools: chosenTools(tools.slice(0, firstPage), entry.includeTools, entry.excludeTools).map((tool) => {
        const name = `mcp_${server}_${tool.name}`.replace(/[^\w.:-]/g, "_").replace(/^(.{30}).{4,}(.{30})$/, "$1...$2");
        const json = {
          name,
          description: tool.description ?? "",
          parametersJsonSchema: { properties: {}, ...tool.parameters },
        };
        return { tool, name, load: "always", json, fixed: ADDED_PARAMETER };
      }),
    }),
    framing: (servers) => [
      servers.some(({ resources }) => resources) && {
        name: "Tools for MCP resources",
        fixed: { o200k_base: 223, "claude-3": 253, "claude-4.7": 368 },
      },
    ],
    advice: "List them as the server's includeTools in .gemini/settings.json",
  },
  framing(site) {
    if (textIn(settingAt(site.settings, ["context", "includeDirectoryTree"])) === "false") {
      return [{ name: "The folder tree's heading, which is left out of its base", fixed: WITHOUT_TREE }];
    }
    const own = ignore({ allowRelativePaths: true }).add(site.textOf(`${site.root}/.geminiignore`) ?? "");
    const text = folderTree(site, TREE.most, (entry) => {
      const isFolder = entry.kind === "folder";
      if (isFolder && TREE.closed.includes(entry.name)) return true;
      return site.isIgnoredByGit(entry) || own.ignores(relative(site.root, entry.path) + (isFolder ? "/" : ""));
    });
    const advice = 'Set "context": { "includeDirectoryTree": false } in .gemini/settings.json';
    // The line for .git is part of the base.
    return [{ name: "Folder tree", text: text.replace(/^.*───\.git\/\.\.\.\n/m, ""), advice }];
  },
};

function namesIn({ settings }: Site): string[] {
  return [...new Set(["GEMINI.md", ...stringsIn(settingAt(settings, ["context", "fileName"]))])];
}
