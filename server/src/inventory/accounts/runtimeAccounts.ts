import { formatNumber, quantity } from "../../../../shared/src/format";
import { totalOf } from "../../../../shared/src/items";
import { unlessUnreadable } from "../../errors";
import { dirname, isWithin, relative } from "../../files/paths";
import { settingsIn } from "../../project/settings";
import type { Workspace } from "../../project/workspace";
import { RUNTIMES } from "../../runtimes/runtimes";
import { instructionsAt } from "../instructions/instructions";
import { startingPaths } from "../instructions/startingPaths";
import { recounted, type Item } from "../item";
import { listedBy, listingsOf, refusalOf, type Listing } from "../listings/listings";
import { shelvedBody } from "../listings/shelvedFiles";
import { shelvedFor } from "../listings/shelves";
import { homePath } from "../readers/layers";
import { pluginReadersOf, readerOf, readersOver, type Reader } from "../readers/readers";
import { caveatOf, runtimesIn, startingFolderOf } from "../readers/runtimeUse";
import { settingsProblemAt } from "../readers/settingsFiles";
import { mcpDeliveryOf } from "../servers/mcpItems";
import type { Account, Scope } from "./account";
import { baseNotes, basePartsOf } from "./base";
import { deliveryOf, standingOf, startingInstructions } from "./standing";

const MOST_NAMED = 5;

/** For each runtime that a project uses, what it loads when it is started there. */
export function runtimeAccounts(workspace: Workspace, scope: Scope): Account[] {
  const { targets, user } = scope;
  return [...new Set(targets.map((target) => startingFolderOf(workspace, target)))].flatMap((root) => {
    const files = scope.files.filter((path) => isWithin(root, path));
    const inUse = new Set([root, ...files.map(dirname)].flatMap((folder) => runtimesIn(workspace, folder)));
    const named = settingsIn(workspace, root).runtimes ?? [];
    return RUNTIMES.flatMap((runtime) => {
      const usersFolder =
        user && named.length === 0 && runtime.home && homePath(workspace, runtime, runtime.home.folder);
      const isUsers = usersFolder && workspace.exists(usersFolder);
      if (!inUse.has(runtime) && !isUsers) return [];
      const whole = readerAccount(workspace, readerOf(workspace, runtime, root, user), files);
      const account = targets.includes(root) ? whole : narrowed(whole, targets, workspace);
      const isUsedHere = runtimesIn(workspace, root).includes(runtime) || isUsers;
      const hasSettings = whole.reader!.settingsFiles.some(
        (file) => workspace.exists(file) && targets.some((each) => each === root || each === file),
      );
      const isShown =
        isUsedHere &&
        (hasSettings || account.standing.length > 0 || whole.notes.length > 0 || account.later().length > 0);
      return isShown || named.includes(runtime.id) ? [account] : [];
    });
  });
}

/** What installing each plugin adds for its user. */
export function pluginAccounts(workspace: Workspace, { targets, files }: Scope): Account[] {
  const folders = new Set([...targets.filter((path) => workspace.kindOf(path) === "folder"), ...files.map(dirname)]);
  const readers = new Set([...folders].flatMap((folder) => readersOver(workspace, folder)));
  return [...readers]
    .filter(({ installed, root }) => installed && targets.some((each) => isWithin(each, root) || isWithin(root, each)))
    .map((reader) => readerAccount(workspace, reader, []));
}

/** `files` are searched for what loads once the agent works in a folder below the root. */
export function readerAccount(workspace: Workspace, reader: Reader, files: readonly string[]): Account {
  const { id, title, runtime, installed, root, window, model, tokenizer } = reader;
  const { partial, outdated } = mcpDeliveryOf(workspace, reader);
  const baseParts = basePartsOf(workspace, reader);
  return {
    id,
    kind: installed ? "plugin" : "runtime",
    name: title,
    path: root,
    window,
    model,
    tokenizer,
    base: baseParts && totalOf(baseParts).tokens,
    baseParts,
    measuredVersion: runtime.base?.measured.version,
    reader,
    partial,
    outdated,
    standing: standingOf(workspace, reader),
    later: () => laterItems(workspace, reader, files),
    notes: notesOn(workspace, reader),
  };
}

function laterItems(workspace: Workspace, reader: Reader, files: readonly string[]): Item[] {
  const { runtime, root, tokenizer } = reader;
  const linesOf = (each: Reader): Item[] => listedBy(workspace, each).map(({ item }) => item);
  const deeper = files.filter((path) =>
    unlessUnreadable(() => instructionsAt(workspace, path))?.some((each) => each.reader.runtime === runtime),
  );
  const paths = [...new Set([...startingPaths(workspace, reader), ...deeper])];
  const sent = [deliveryOf(workspace, reader, paths).items, linesOf(reader), mcpDeliveryOf(workspace, reader).items];
  const inner = [...new Set(files.flatMap((path) => readersOver(workspace, dirname(path))))].filter(
    (each) => each.runtime === runtime && !each.installed && each.root !== root && isWithin(root, each.root),
  );
  const bodies = [reader, ...inner]
    .flatMap((each) => [...shelvedFor(workspace, each).values()])
    .filter((each) => each.shelf.kind !== "subagent" && !each.misplaced && !refusalOf(workspace, each))
    .flatMap(({ path }) => shelvedBody(workspace, path) ?? [])
    .map((body) => recounted(workspace, body, tokenizer));
  return [
    ...sent.flat().filter(({ load }) => load !== "always"),
    ...[...inner.flatMap(linesOf), ...bodies].map((item): Item => ({ ...item, load: "on_activation" })),
  ];
}

function narrowed(account: Account, targets: readonly string[], workspace: Workspace): Account {
  const realTargets = targets.map((target) => workspace.realPath(target));
  const isAsked = ({ source, broughtBy }: Item): boolean =>
    realTargets.some((target) =>
      [source.path, broughtBy].some((path) => path && isWithin(target, workspace.realPath(path))),
    );
  return {
    ...account,
    standing: account.standing.filter(isAsked),
    later: () => account.later().filter(isAsked),
    notes: [...account.notes, "Only the paths given are counted. The rest of the project may load more."],
  };
}

function notesOn(workspace: Workspace, reader: Reader): string[] {
  const shown = (path: string): string => relative(reader.root, path);
  const plugins = pluginReadersOf(workspace, reader);
  const enabled = reader.installed ? [] : (reader.runtime.plugins?.enabled(reader) ?? []);
  const uncounted = enabled.filter(({ root }) => !plugins.some((plugin) => plugin.root === root));
  const shelved = [...shelvedFor(workspace, reader).values()];
  const refused = shelved.filter((each) => refusalOf(workspace, each)).map(({ path }) => shown(path));
  const more = refused.length > MOST_NAMED ? `, and ${formatNumber(refused.length - MOST_NAMED)} more` : "";
  return [
    ...reader.settingsFiles.flatMap((path) => {
      const problem = settingsProblemAt(workspace, path);
      return problem ? `${shown(path)} cannot be read (${problem.message}), so the defaults are used.` : [];
    }),
    ...mcpDeliveryOf(workspace, reader).notes,
    ...startingInstructions(workspace, reader).notes,
    ...shelved.flatMap(({ path, misplaced }) => {
      const problem = !misplaced && workspace.problemReading(path);
      return problem ? `${shown(path)} is left out: ${problem}.` : [];
    }),
    refused.length > 0 && `It does not load ${refused.slice(0, MOST_NAMED).join(", ")}${more}.`,
    ...listingsOf(workspace, reader).flatMap(overflowNote),
    ...new Set([reader, ...plugins].flatMap((each) => reader.runtime.notes?.(each) ?? [])),
    uncounted.length > 0 && `These plugins are enabled, and not counted: ${uncounted.map(({ id }) => id).join(", ")}.`,
    ...baseNotes(workspace, reader),
  ].filter((note) => note !== false);
}

function overflowNote({ overflow, listed }: Listing): string[] {
  if (!overflow) return [];
  const { size, budget, unit, outcome } = overflow;
  const wanted = quantity(size, unit === "bytes" ? "byte" : "character");
  return [
    `Listing ${quantity(listed.size, "entry", "entries")} would take ${wanted}, and it allows ` +
      `${formatNumber(budget.value)}, so ${outcome}.${caveatOf(budget)}`,
  ];
}
