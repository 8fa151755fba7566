// Where a runtime gets text from: on every call, or later.
import { isFirstSight } from "../../../shared/src/collections";
import { frontmatterOf } from "../documents/frontmatter";
import { isMarkdownPath } from "../documents/markdown/parse";
import { mentionsIn } from "../documents/markdown/mentions";
import { statementsOf, type Statement } from "../documents/markdown/statements";
import { pathNamesIn } from "../documents/pathNames";
import { unlessUnreadable } from "../errors";
import { dirname, isWithin, relative, resolve } from "../files/paths";
import type { Account } from "../inventory/accounts/account";
import type { Item } from "../inventory/item";
import { isPrivate } from "../project/ignored";
import { filesUnder } from "../project/search";
import type { Workspace } from "../project/workspace";
import { globsIn } from "../runtimes/kit/instructions";
import { globMatcher } from "../text/globs";
import { SourceText } from "../text/sourceText";

/** A file's text, as one runtime gets it. */
export interface Home {
  source: SourceText;
  /** Their offsets are into what is sent. */
  statements: Statement[];
  offsetInFile(offset: number): number;
  /** How it loads, unless on every call: "by a link". */
  loads?: string;
  /** The runtime itself brings it wherever it applies, so an order is safe there. */
  keepsOrders: boolean;
  /** It says when to use a skill, a command or a subagent. */
  isDescription?: boolean;
}

/** A page that is further from the instructions is as good as gone. */
const MOST_LINKS = 2;

export function standingHomes(workspace: Workspace, account: Account): Home[] {
  return account.standing
    .filter(({ source }) => isShared(workspace, account, source.path))
    .flatMap((item) => (item.kind === "instructions" ? sentHome(item) : descriptionHome(item)));
}

export function laterHomes(workspace: Workspace, account: Account, standing: readonly Home[]): Home[] {
  const homes = account
    .later()
    .filter(({ kind }) => kind === "instructions" || kind.endsWith("-body"))
    .map((item) => wholeHome(item.source, loadingOf(workspace, account, item)));
  const seen = new Set([...standing, ...homes].map(({ source }) => workspace.realPath(source.path)));
  let linking = [...standing.filter(({ isDescription }) => !isDescription), ...homes];
  for (let links = 0; links < MOST_LINKS; links++) {
    linking = linking
      .flatMap(({ source }) => pagesNamedIn(workspace, account.path, source))
      .filter(({ path }) => isFirstSight(seen, workspace.realPath(path)))
      .map((source) => wholeHome(source, { loads: "by a link", keepsOrders: false }));
    homes.push(...linking);
  }
  return homes.filter(({ source }) => isShared(workspace, account, source.path));
}

/** No commit holds any other file, and the rest of the team lacks it. */
function isShared(workspace: Workspace, { path: root }: Account, path: string): boolean {
  return (isWithin(root, path) || isWithin(dirname(path), root)) && !isPrivate(workspace, path);
}

function sentHome({ source, size: { text }, offsetInFile = (offset) => offset }: Item): Home {
  const statements = statementsOf(text === source.text ? source : new SourceText(source.path, text));
  // A runtime's cut may tear the last one.
  const isCut = offsetInFile(text.length) < source.text.length;
  return { source, statements: isCut ? statements.slice(0, -1) : statements, offsetInFile, keepsOrders: true };
}

function descriptionHome({ kind, source, span, size }: Item): Home[] {
  const { description } = kind.endsWith("-listing") ? frontmatterOf(source).values : {};
  if (typeof description !== "string" || !size.text.includes(/^[\p{L}\p{N} ]{0,24}/u.exec(description)![0])) return [];
  const statements = statementsOf(new SourceText(source.path, description));
  return [{ source, statements, offsetInFile: () => span.start, keepsOrders: true, isDescription: true }];
}

type Loading = Pick<Home, "loads" | "keepsOrders">;

function wholeHome(source: SourceText, loading: Loading): Home {
  const statements = unlessUnreadable(() => statementsOf(source)) ?? [];
  return { ...loading, source, statements, offsetInFile: (offset) => offset };
}

function loadingOf(workspace: Workspace, { path: root, reader }: Account, item: Item): Loading {
  if (item.kind !== "instructions") return { loads: `as a ${item.kind.replace("-body", "")}`, keepsOrders: false };
  const file = workspace.read(item.broughtBy ?? item.source.path)!;
  const { pathRules = [], startsInFolder } = reader!.runtime.instructions;
  const globs = pathRules.flatMap(({ key }) => (key ? globsIn(frontmatterOf(file).values[key]) : []));
  if (item.load === "on_activation" && globs.length > 0) {
    const matches = globMatcher(globs.flatMap((glob) => [glob, `**/${glob}`, `${glob.replace(/\/$/, "")}/**`]));
    const keepsOrders = filesUnder(workspace, root).some((path) => matches(relative(root, path)));
    return { loads: `for ${globs.join(", ")}${keepsOrders ? "" : ", which no file matches"}`, keepsOrders };
  }
  const folder = relative(root, dirname(file.path)).replace(/(?:^|\/)\.[^./].*/, "");
  if (item.load !== "on_activation" || !folder) return { loads: "when it is asked for", keepsOrders: false };
  return startsInFolder
    ? { loads: `only in a session that starts in ${folder}`, keepsOrders: false }
    : { loads: `for ${folder}/**`, keepsOrders: true };
}

function pagesNamedIn(workspace: Workspace, root: string, source: SourceText): SourceText[] {
  const linked = unlessUnreadable(() => mentionsIn(source))?.map(({ target }) => target) ?? [];
  return [...linked, ...pathNamesIn(source.text).map(({ name }) => name)]
    .filter((name) => isMarkdownPath(name) || /\.(?:txt|rst)$/.test(name))
    .flatMap(
      (name) => workspace.read(resolve(dirname(source.path), name)) ?? workspace.read(resolve(root, name)) ?? [],
    );
}
