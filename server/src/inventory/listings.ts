import { isDeepStrictEqual } from "node:util";
import { dirname, relative } from "pathe";
import { isObject } from "../../../shared/src/objects";
import type { Skill } from "../documents/skill";
import type { Limit, ListedSkill, Runtime } from "../runtimes/runtime";
import { RUNTIMES } from "../runtimes/runtimes";
import { countChars, offsetAfterChars } from "../text/counting";
import { Size } from "../text/size";
import { parseYaml } from "../text/yaml";
import { childPath, selfAndAncestors } from "../workspace/paths";
import { rootOf } from "../workspace/search";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import type { Item } from "./item";
import { limitOf, runtimesFor } from "./runtimeUse";
import { skillAt } from "./skills";

/** The skills that one runtime lists for one project. */
export interface Listing {
  runtime: Runtime;
  project: string;
  /** By each skill's real path, the longest first. */
  entries: Map<string, ListingEntry>;
  /** In the runtime's unit. */
  size: number;
  /** `value` is in the runtime's unit too. */
  budget?: Limit;
  descriptionLimit?: Limit;
}

export interface ListingEntry {
  /** As the runtime reaches it. */
  path: string;
  text: string;
  size: number;
  /** Before any cut. */
  descriptionChars: number;
}

const CHARS_PER_TOKEN = 4;
const DEEPEST_SKILL = 6;

/** The listings that a skill is in, whether its own path or a link puts it there. */
export function listingsWith(workspace: Workspace, path: string): Listing[] {
  const real = workspace.realPath(path);
  return runtimesFor(workspace, path).flatMap((runtime) =>
    [...selfAndAncestors(dirname(path))]
      .filter((project) => skillFolders(workspace, keyOf(runtime, project)).length > 0)
      .filter((project) => project !== workspace.options.home || isInUserFolder(runtime, project, path))
      .map((project) => listingIn(workspace, runtime, project))
      .filter(({ entries }) => entries.has(real)),
  );
}

export function listingIn(workspace: Workspace, runtime: Runtime, project: string): Listing {
  return listing(workspace, keyOf(runtime, project));
}

/** A skill's name and description, unless it is known that nothing lists them. */
export const listingItemOf = query((workspace, path): Item | undefined => {
  const skill = skillAt(workspace, path);
  if (!skill || skill.isAgentFile) return undefined;
  const isHidden = skill.frontmatter.values["disable-model-invocation"] === true || isInsideSkill(workspace, path);
  if (isHidden && listingsWith(workspace, path).length === 0) return undefined;
  return listingItem(workspace, skill, [skill.name, skill.description?.text].filter(Boolean).join(": "));
});

export function listingItem(workspace: Workspace, { source, name, description, nameSpan }: Skill, text: string): Item {
  const size = new Size(text, settingsFor(workspace, source.path).tokenizer);
  return { kind: "skill-listing", name, load: "always", source, span: description?.span ?? nameSpan, size };
}

function isInsideSkill(workspace: Workspace, path: string): boolean {
  const root = rootOf(workspace, path);
  const above = [...selfAndAncestors(dirname(path), root)].slice(1);
  return above.some((folder) => folder !== root && workspace.exists(childPath(folder, "SKILL.md")));
}

function isInUserFolder(runtime: Runtime, home: string, path: string): boolean {
  return runtime.skills.folders.some((folder) => path.startsWith(`${childPath(home, folder)}/`));
}

// A query has one key, so the runtime, the project and the skill are joined in it.
const keyOf = (runtime: Runtime, ...paths: string[]): string => [runtime.id, ...paths].join("\0");

function partsOf(key: string): { runtime: Runtime; project: string; path: string } {
  const [id, project = "", path = ""] = key.split("\0");
  return { runtime: RUNTIMES.find((runtime) => runtime.id === id)!, project, path };
}

const listing = query((workspace, key): Listing => {
  const { runtime, project } = partsOf(key);
  const found = new Map<string, ListingEntry>();
  for (const path of skillFolders(workspace, key).flatMap((folder) => skillsIn(workspace, keyOf(runtime, folder)))) {
    const [real, entry] = [workspace.realPath(path), entryAt(workspace, keyOf(runtime, project, path))];
    if (entry && !found.has(real)) found.set(real, entry);
  }
  const entries = new Map([...found].sort(([, a], [, b]) => b.size - a.size));
  const size = [...entries.values()].reduce((sum, entry) => sum + entry.size, 0);
  const { budget, descriptionLimit } = termsOf(workspace, key);
  return { runtime, project, entries, size, budget, descriptionLimit };
});

const termsOf = query((workspace, key) => {
  const { runtime, project } = partsOf(key);
  const settings = settingsFor(workspace, childPath(project, "SKILL.md"));
  const files = (runtime.skills.settingsFiles ?? []).map((file) => workspace.read(childPath(project, file)));
  const ownSettings = files
    .map((source) => source && parseYaml(source.text).value)
    .filter(isObject)
    .reduce((merged, each) => ({ ...merged, ...each }), {});
  const own = runtime.skills.limitsFrom?.(ownSettings);
  const share = limitOf(runtime, "listing_window_percent", settings, own?.listing_window_percent);
  return {
    ownSettings,
    descriptionLimit: limitOf(runtime, "listing_description_chars", settings, own?.listing_description_chars),
    budget: share
      ? { ...share, value: Math.floor((settings.window * CHARS_PER_TOKEN * share.value) / 100) }
      : limitOf(runtime, "listing_chars", settings),
  };
});

const entryAt = query((workspace, key): ListingEntry | undefined => {
  const { runtime, project, path } = partsOf(key);
  const { ownSettings, descriptionLimit } = termsOf(workspace, keyOf(runtime, project));
  const skill = skillAt(workspace, path);
  const listed = skill && asListed(skill, project);
  const description = listed && runtime.skills.describe(listed, ownSettings);
  if (description === undefined) return undefined;
  const kept = description.slice(0, offsetAfterChars(description, descriptionLimit?.value ?? Infinity));
  const text = runtime.skills.entry(listed!, kept);
  const size = runtime.skills.unit === "bytes" ? Buffer.byteLength(text) : countChars(text);
  return { path, text, size, descriptionChars: countChars(description) };
}, isDeepStrictEqual);

function asListed({ source, name, description, frontmatter, body }: Skill, project: string): ListedSkill {
  return {
    name,
    description: description?.text ?? "",
    path: relative(project, source.path),
    frontmatter: frontmatter.values,
    hasBrokenYaml: frontmatter.problem !== undefined,
    firstParagraph: source.slice(body).split("\n\n", 1)[0]!.trim(),
  };
}

const skillFolders = query((workspace, key): string[] => {
  const { runtime, project } = partsOf(key);
  const { folders, pluginMark } = runtime.skills;
  const isPlugin = pluginMark && workspace.exists(childPath(project, pluginMark));
  return [...folders, ...(isPlugin ? ["skills"] : [])]
    .map((folder) => childPath(project, folder))
    .filter((folder) => workspace.kindOf(folder) === "folder");
}, isDeepStrictEqual);

/** A runtime knows nothing of `.gitignore` or our `exclude`, so this is not the workspace search. */
const skillsIn = query((workspace, key): string[] => {
  const { runtime, project: top } = partsOf(key);
  const { recursive, skipsLinkedFiles } = runtime.skills;
  const seen = new Set<string>();
  const below = (folder: string, depth: number): string[] =>
    workspace.entriesOf(folder).flatMap(({ name, path, kind, isLink }) => {
      if (kind === "file") return /^skill\.md$/i.test(name) && depth > 0 && !(isLink && skipsLinkedFiles) ? [path] : [];
      const isTooDeep = depth >= (recursive ? DEEPEST_SKILL : 1);
      if (isTooDeep || name.startsWith(".") || seen.has(workspace.realPath(path))) return [];
      seen.add(workspace.realPath(path));
      return below(path, depth + 1);
    });
  return below(top, 0);
}, isDeepStrictEqual);
