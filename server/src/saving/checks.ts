import { isUtf8 } from "node:buffer";
import { extname } from "node:path";
import { causeOf, InputError } from "../errors";
import { dirname, isWithin, relative, resolve, selfAndAncestors } from "../files/paths";
import type { Change } from "../fixes/change";
import { isPrivate, repositoryOver } from "../project/ignored";
import { rootOf } from "../project/search";
import type { Workspace } from "../project/workspace";
import type { SourceText } from "../text/sourceText";

/**
 * Why a change must not be saved, if there is a reason that shows before trying.
 * `asked` are the files or folders that the user named: one that is outside every root brings its own project.
 */
export function objectionTo(workspace: Workspace, change: Change, asked: readonly string[]): string | undefined {
  const { roots } = workspace.options;
  const loose = asked.filter((path) => !roots.some((root) => isWithin(root, path)));
  const allowed = [...roots, ...loose.map((path) => rootOf(workspace, path))].map((root) => workspace.realPath(root));
  const { source, writes, removes = [], moveTo } = change;
  const targets = writes.map(({ path }) => path).concat(moveTo ?? []);
  for (const path of [source.path, ...targets, ...removes.map((each) => each.path)]) {
    const real = workspace.realPath(path);
    const root = allowed.find((each) => isWithin(each, real));
    if (!root) return `A fix writes only inside the workspace, and ${real} is outside it.`;
    // A plan asks git to ignore a person's own settings file.
    const isGitsOwn = /(?:^|\/)\.git(?:\/|$)/i.test(relative(root, real)) && !source.path.endsWith("/info/exclude");
    if (isGitsOwn || leadsElsewhere(workspace, source.path, path)) {
      return `${shortName(workspace, path)} leads to ${relative(root, real)}, which a fix must not write.`;
    }
  }
  const repositoryOf = (path: string): string | undefined =>
    repositoryOver(workspace, dirname(workspace.realPath(path)));
  const foreign = targets.find((path) => repositoryOf(path) !== repositoryOf(source.path));
  if (foreign)
    return `${shortName(workspace, foreign)} is in another git repository, so the text would leave this one.`;
  const isSourcePrivate = isPrivate(workspace, source.path);
  // Text that a committed file already holds is no secret.
  const gainsText = (path: string): boolean =>
    !writes.some((each) => each.path === path && each.text === workspace.read(path)?.text);
  const unlike = targets.find(
    (path) => isPrivate(workspace, path) !== isSourcePrivate && (!isSourcePrivate || gainsText(path)),
  );
  if (unlike) {
    const [from, to] = [shortName(workspace, source.path), shortName(workspace, unlike)];
    return isSourcePrivate
      ? `Git ignores ${from} and not ${to}, so private text could be committed. Have git ignore ${to} too.`
      : `Git ignores ${to} and not ${from}, so the text would leave the repository. Have git track ${to} too.`;
  }
  if (isMisread(workspace, change.source)) {
    return `${shortName(workspace, change.source.path)} is not valid UTF-8, so a fix would damage it. Convert it first.`;
  }
  return undefined;
}

/**
 * The source may be a link to a file of its kind, as CLAUDE.md often is, since the author edits it through that link
 * too. The way from there to any other file must have no link.
 */
function leadsElsewhere(workspace: Workspace, source: string, path: string): boolean {
  const real = workspace.realPath(path);
  if (path === source) return extname(real) !== extname(path) && !/\.mdc?$/i.test(real);
  const shared = [...selfAndAncestors(dirname(source))].find((folder) => isWithin(folder, path));
  return real !== path && (!shared || real !== resolve(workspace.realPath(shared), relative(shared, path)));
}

/** Whether the disk still holds the text that was read. */
export function isAsOnDisk(workspace: Workspace, source: SourceText): boolean {
  const bytes = savedBytes(workspace, source.path);
  return bytes !== undefined && holds(bytes, source);
}

/** An editor hides a file's BOM, so text from a tab may lack it. */
export function holds(bytes: Buffer, { raw }: SourceText): boolean {
  return [raw, `\uFEFF${raw}`].some((text) => bytes.equals(Buffer.from(text)));
}

export function shortName(workspace: Workspace, path: string): string {
  return relative(rootOf(workspace, path), path);
}

/** An editor that knows the file's real encoding has no replacement characters, and may go ahead. */
function isMisread(workspace: Workspace, { path, raw }: SourceText): boolean {
  return raw.includes("\uFFFD") && !isUtf8(savedBytes(workspace, path) ?? Buffer.alloc(0));
}

function savedBytes(workspace: Workspace, path: string): Buffer | undefined {
  const { fileSystem } = workspace;
  try {
    return fileSystem.existsSync(path) ? fileSystem.readFileSync(path) : undefined;
  } catch (error) {
    throw new InputError(`Cannot read ${shortName(workspace, path)}: ${causeOf(error)}.`);
  }
}
