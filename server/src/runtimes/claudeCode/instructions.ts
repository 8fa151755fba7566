import { textIn } from "../../documents/card";
import { AS_MARKDOWN } from "../../documents/instructions";
import { countLines } from "../../text/counting";
import { globMatcher } from "../../text/globs";
import { byDepth, globsIn, levelsUnder, nearMiss } from "../kit/instructions";
import { CLAUDE_RULE } from "../kit/pathRules";
import { checkoutsOf, isMainCheckouts, settingPath } from "../kit/places";
import { listSetting } from "../kit/settings";
import type { Candidate, InstructionRules, Loading, Refusal, Site, Values } from "../runtime";
import { mainAgentOf, outputStyleOf } from "./settings";

export const MEMORY_FILES = ["CLAUDE.md", "CLAUDE.local.md"];

const STYLE: Loading = {
  load: "always",
  dropsFrontmatter: true,
  framing: { name: "Heading of the output style", fixed: { o200k_base: 27, "claude-3": 31, "claude-4.7": 45 } },
};

export const instructions: InstructionRules = {
  places: () => [
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    ".claude/rules/**/*.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    ".claude/AGENTS.md",
  ],
  userPlaces: [".claude/CLAUDE.md", ".claude/rules/**/*.md"],
  named: (site) => [mainAgentOf(site)?.path, outputStyleOf(site)?.path, memoryFileOf(site)],
  above: "everywhere",
  pathRules: [CLAUDE_RULE],
  heading: { o200k_base: 48, "claude-3": 56, "claude-4.7": 86 },
  loading(file) {
    const loading = loadingOf(file);
    const excludes = loading && listSetting(file.site, "claudeMdExcludes").filter(Boolean);
    return excludes && globMatcher(excludes)(file.path) ? undefined : loading;
  },
};

function loadingOf(file: Candidate): Loading | Refusal | undefined {
  const { name, path, site } = file;
  if (site.settings.agent && path === mainAgentOf(site)?.path) return { load: "always", dropsFrontmatter: true };
  if (path.includes("/output-styles/") && path === outputStyleOf(site)?.path) return STYLE;
  if (name === "MEMORY.md" && path === memoryFileOf(site)) return asIndex(path, site);
  if (name !== "CLAUDE.local.md" && !file.isUsers && isMainCheckouts(site, path)) return undefined;
  const levels = path.endsWith(`/.claude/${name}`) ? 1 : 0;
  if (name === "CLAUDE.md" || (name === "CLAUDE.local.md" && levels === 0))
    return asMemory(path, byDepth(file, levels));
  if (name === "AGENTS.md") {
    const isReplaced = [...MEMORY_FILES, ".claude/CLAUDE.md"].some((other) => file.hasAtOrAbove(other));
    return isReplaced ? undefined : asMemory(path, byDepth(file, levels));
  }
  if (/\/\.claude\/(?:agent-memory(?:-local)?\/[^/]+|projects\/[^/]+\/memory)\/MEMORY\.md$/.test(path)) {
    return { load: "on_activation", limits: ["memory_lines", "memory_bytes"] };
  }
  const ruleLevels = file.isUsers ? 0 : levelsUnder(file, ".claude/rules");
  if (ruleLevels === undefined) return nearMiss(file, "CLAUDE.md") ?? nearMiss(file, "CLAUDE.local.md", ".claude");
  if (!name.endsWith(".md"))
    return { cause: "a rule must end in .md", mend: { moveTo: name.replace(/\.\w+$/, ".md") } };
  return asMemory(path, isScoped(file.frontmatter()) ? "on_activation" : byDepth(file, ruleLevels));
}

export function isScoped({ paths }: Values): boolean {
  return globsIn(paths).some((glob) => glob !== "**");
}

function asMemory(path: string, load: Loading["load"]): Loading {
  const frame = (file: string): string =>
    `\n\nContents of ${file} (project instructions, checked into the codebase):\n\n`;
  return {
    load,
    frame: frame(path),
    dropsFrontmatter: true,
    dropsHtmlComments: true,
    imports: { ...AS_MARKDOWN, skips: /\.(?:png|jpe?g|gif|webp|ico|pdf|zip)$/i, frame },
    limits: ["instructions_advice_lines", "instructions_advice_chars", "instructions_file_bytes"],
  };
}

/** All the worktrees of a repository share one memory. */
function memoryFileOf(site: Site): string | undefined {
  if (site.settings.autoMemoryEnabled === false) return undefined;
  const moved = textIn(site.settings.autoMemoryDirectory);
  const folder = moved
    ? settingPath(site, site.root, moved)
    : site.inHome(`.claude/projects/${checkoutsOf(site).main.replace(/[^a-z\d]/gi, "-")}/memory`);
  return folder && `${folder}/MEMORY.md`;
}

/** Each line is sent behind a mark, which is a token. */
function asIndex(path: string, site: Site): Loading {
  const marks = Math.min(countLines(site.textOf(path) ?? ""), site.limit("memory_lines")?.value ?? Infinity);
  const fixed = { o200k_base: 48 + marks, "claude-3": 56 + marks, "claude-4.7": 80 + marks };
  return {
    load: "always",
    limits: ["memory_lines", "memory_bytes"],
    framing: { name: "Heading of the memory", text: path, fixed },
  };
}
