// Lists of files, scripts or dependencies, which an agent can read from the repository itself.
import { quantity } from "../../../../shared/src/format";
import type { Block } from "../../documents/markdown/blocks";
import { statementsOf, type Statement } from "../../documents/markdown/statements";
import { isOrder } from "../../documents/orders";
import { taskCallsIn } from "../../documents/tasks";
import { InputError } from "../../errors";
import { nameOf } from "../../files/paths";
import { dependenciesOf, isDefinedIn, manifestsOver, pathsEndingIn } from "../../inventory/instructions/told";
import { query } from "../../project/workspace";
import { firstIndexWhere } from "../../text/counting";
import type { Change } from "../change";
import type { Fix } from "../fix";
import { immovableBlocks, POINTER_TOKENS } from "./candidates";
import { cutOf, type Cut } from "./cuts";
import { moveChange } from "./moveChange";
import { originAt, type Origin } from "./origin";
import { isPersonal, LEAST_SAVING, referenceCuts } from "./slimInstructions";
import { isAlwaysRead } from "./wording";

const NEARLY_ALL = 0.85;
const ON_DEPENDENCIES = /depend|librar|packages|stack/i;

interface Kind {
  noun: string;
  /** A shorter list is what every task needs at hand. */
  least: number;
  tells(origin: Origin, entry: Statement): boolean;
}

const KINDS: Kind[] = [
  {
    noun: "files",
    least: 8,
    tells({ workspace, base }, { text }) {
      const name = firstNameIn(text).replace(/^\.?\/|\/$/g, "");
      // An index of pages says when to read each, which no listing does.
      return !name.endsWith(".md") && pathsEndingIn(workspace, base, name).length > 0;
    },
  },
  {
    noun: "scripts",
    least: 12,
    tells: ({ workspace, source }, { text }) =>
      taskCallsIn(text).some((call) =>
        manifestsOver(workspace, source.path, call.runner).some((each) => isDefinedIn(workspace, each, call)),
      ),
  },
  {
    noun: "dependencies",
    least: 8,
    tells: ({ workspace, base }, { text, heading, leadIn }) =>
      ON_DEPENDENCIES.test(`${heading?.text} ${leadIn?.text}`) &&
      dependenciesOf(workspace, base).has(firstNameIn(text).toLowerCase()),
  },
];

function firstNameIn(text: string): string {
  return /[\p{L}\p{N}_.@/][\p{L}\p{N}_.@/-]*/u.exec(text)?.[0] ?? "";
}

export function toldListsFix(origin: Origin): Fix {
  const { workspace, source } = origin;
  return {
    id: `lists ${workspace.realPath(source.path)}`,
    kind: "move",
    purpose: `Move the lists that the repository tells out of ${nameOf(source.path)}`,
    plan(): Change {
      const lists = toldListsIn(workspace, source.path);
      if (lists.length === 0) throw new InputError("It has no long list of files, scripts or dependencies.");
      const nouns = [...new Set(lists.map(({ noun }) => noun))].join(" and ");
      const title = `Move ${lists.length > 1 ? quantity(lists.length, "list") : "a list"} of ${nouns} that the repository tells`;
      return { ...moveChange(origin, lists, {}), title };
    },
  };
}

/** Those that the fix for reference matter leaves. */
export const toldListsIn = query((workspace, path): (Cut & { noun: string })[] => {
  const origin = originAt(workspace, path);
  if (origin?.kind !== "instructions" || isPersonal(path)) return [];
  const { outline, source, settings } = origin;
  const fixed = immovableBlocks(origin);
  const lists = outline.blocks.flatMap((block, index) => {
    const kind = !fixed.has(index) && kindOf(origin, block);
    const cut = kind && cutOf(outline, outline.owners[index]!, index, index + 1);
    if (!cut || isAlwaysRead(origin, cut)) return [];
    return settings.tokenizer.count(source.slice(block)) - POINTER_TOKENS < LEAST_SAVING
      ? []
      : { ...cut, noun: kind.noun };
  });
  const moved = lists.length > 0 ? referenceCuts(origin) : [];
  return lists.filter((list) => !moved.some(({ from, to }) => from <= list.from && list.from < to));
});

function kindOf(origin: Origin, block: Block): Kind | undefined {
  // A numbered list is one of steps.
  if (!["list", "table", "code"].includes(block.kind) || block.node.name === "OrderedList") return undefined;
  const all = statementsOf(origin.source);
  const indexAt = (offset: number): number => firstIndexWhere(all.length, (index) => all[index]!.start >= offset);
  const statements = all.slice(indexAt(block.start), indexAt(block.end));
  const entries = statements
    .filter(({ unit, text }, index) => unit !== statements[index - 1]?.unit && !text.startsWith("#"))
    .slice(block.kind === "table" ? 1 : 0);
  const kind = KINDS.find(
    (each) =>
      entries.length >= each.least &&
      entries.filter((entry) => each.tells(origin, entry)).length >= NEARLY_ALL * entries.length,
  );
  const leadIn = statements[0]?.leadIn;
  return kind && ![...statements, ...(leadIn ? [leadIn] : [])].some(isOrder) ? kind : undefined;
}
