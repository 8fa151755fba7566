import { pathNamesIn, type PathName } from "../documents/pathNames";
import { taskCallsIn, type TaskCall } from "../documents/tasks";
import { dirname, isWithin, nameOf, relative, resolve, selfAndAncestors } from "../files/paths";
import type { Past } from "../files/repository";
import { instructionsAt, itemsOf } from "../inventory/instructions/instructions";
import { byName, isDefinedIn, manifestsOver, pathsEndingIn } from "../inventory/instructions/told";
import { isPrivate, repositoryOver } from "../project/ignored";
import { query, type Workspace } from "../project/workspace";
import { SourceText } from "../text/sourceText";
import type { Report, Rule } from "./rule";

interface Reading {
  workspace: Workspace;
  source: SourceText;
  top: string;
  past: Past;
}

/** `now` is the new name, as the text would have it. */
type Departure = { what: string; now?: string } | undefined;

export const staleReference: Rule = {
  id: "stale-reference",
  summary: "Instructions name a path, script or target that a change has renamed or removed.",
  *check({ workspace, path }) {
    const sources = instructionsAt(workspace, path).flatMap((each) => itemsOf(each).map(({ source }) => source));
    for (const source of new Set(sources)) {
      const top = repositoryOver(workspace, dirname(source.path));
      if (!top) continue;
      const reading = { workspace, source, top, past: pastOf(workspace, top) };
      for (const each of pathNamesIn(source.text)) yield* reportOn(source, each, pathGone(reading, each));
      for (const each of taskCallsIn(source.text)) yield* reportOn(source, each, taskGone(reading, each));
    }
  },
};

function reportOn(source: SourceText, { name, start, end }: PathName, departure: Departure): Report[] {
  if (!departure) return [];
  const { what, now } = departure;
  const message = now
    ? `${what} is now ${now}. An agent will look for the old name. Use the new one.`
    : `${what} is gone. An agent will look for it in vain. Mend the instruction, or remove it.`;
  const fix = now ? { title: `Change it to ${now}`, edits: [{ start, end, text: now }] } : undefined;
  return [{ source, span: { start, end }, subject: name, severity: "warning", message, fix }];
}

function pastOf(workspace: Workspace, top: string): Past {
  return workspace.repositoryAt(top).at(workspace.options.since ?? "HEAD");
}

const earlierByName = query((workspace, top) => byName(pastOf(workspace, top).files(), top));

/** Git is asked only about a name that leads nowhere now. */
function pathGone({ workspace, source, top, past }: Reading, { name }: PathName): Departure {
  const folders = [...selfAndAncestors(dirname(source.path), top)];
  const meant = folders.map((folder) => resolve(folder, name));
  if (meant.some((path) => workspace.exists(path))) return undefined;
  const namesakes = earlierByName(workspace, top).get(nameOf(name)) ?? [];
  const exact = meant.find((path) => namesakes.includes(path));
  const [only, another] = namesakes.filter((path) => path.endsWith(`/${name}`));
  // The end of a path has to fit one file alone, and a bare name needs its folder to be named too.
  const isClear =
    only &&
    !another &&
    (name.includes("/") || (name.includes(".") && source.text.includes(relative(top, dirname(only)))));
  const path = exact ?? (isClear ? only : undefined);
  if (!path || workspace.exists(path) || isPrivate(workspace, path)) return undefined;
  if (!exact && pathsEndingIn(workspace, top, name).length > 0) return undefined;
  // A sparse checkout lacks files that nobody removed.
  const commit = past.commit();
  if (!commit?.disk.kindOf(path)) return undefined;

  const now = movedTo(path, past.files(), commit.renames);
  const from = exact ? folders[meant.indexOf(exact)]! : path.slice(0, -name.length - 1);
  const start = name.startsWith("./") ? "./" : "";
  return { what: name, now: now && start + relative(exact || isWithin(from, now) ? from : top, now) };
}

/** A folder has moved if most of its files have, all to one place. */
function movedTo(path: string, files: readonly string[], renames: Map<string, string>): string | undefined {
  const places = [...renames].flatMap(([now, then]) => {
    const rest = then.slice(path.length);
    return isWithin(path, then) && now.endsWith(rest) ? now.slice(0, now.length - rest.length) : [];
  });
  const isMost = places.length * 2 > files.filter((file) => isWithin(path, file)).length;
  return isMost && new Set(places).size === 1 ? places[0] : undefined;
}

function taskGone({ workspace, source, top, past }: Reading, call: TaskCall): Departure {
  const { runner, name } = call;
  const manifests = manifestsOver(workspace, source.path, runner);
  if (manifests.some((manifest) => isDefinedIn(workspace, manifest, call) !== false)) return undefined;
  const paths = [...selfAndAncestors(dirname(source.path), top)].flatMap((folder) =>
    runner.manifests.map((each) => resolve(folder, each)),
  );
  for (const path of paths.filter((each) => earlierByName(workspace, top).get(nameOf(each))?.includes(each))) {
    const [manifest, before] = [workspace.read(path), runner.tasksIn(new SourceText(path, past.textOf(path) ?? ""))];
    const body = before?.get(name);
    if (body === undefined || (!manifest && !past.commit()?.disk.kindOf(path))) continue;
    const heirs = [...((manifest && runner.tasksIn(manifest)) ?? [])].filter(
      ([other, does]) => does === body && body.trim() && !before!.has(other),
    );
    // Only some scripts run without the word "run".
    const isShort = source.text.endsWith("npm ", call.start) && !source.text.endsWith("pnpm ", call.start);
    const now = heirs.length === 1 ? (isShort ? "run " : "") + heirs[0]![0] : undefined;
    return { what: `The ${runner.noun} ${name} of ${relative(top, path)}`, now };
  }
  return undefined;
}
