import { groupBy } from "../../../shared/src/collections";
import { listOf } from "../../../shared/src/format";
import { frontmatterOf } from "../documents/frontmatter";
import { valueSpan } from "../documents/skill";
import { dirname, resolve } from "../files/paths";
import { isInstructionsPath, loadedBy, loadingOf } from "../inventory/instructions/instructions";
import { refusalOf } from "../inventory/listings/listings";
import { shelvedAs } from "../inventory/listings/shelves";
import { readersFor, type Reader } from "../inventory/readers/readers";
import type { Workspace } from "../project/workspace";
import { isRefusal, type Refusal } from "../runtimes/runtime";
import type { SourceText } from "../text/sourceText";
import { quoteValue } from "./quoteValue";
import type { CheckedFile, OwnFix, Rule } from "./rule";

interface Refused {
  reader: Reader;
  /** "this skill". */
  noun: string;
  refusal: Refusal;
}

export const neverLoaded: Rule = {
  id: "never-loaded",
  summary: "A runtime does not load a file that is meant for it.",
  *check(file) {
    const refused = refusalsOf(file);
    const source = refused.length > 0 && file.workspace.read(file.path);
    if (!source) return;
    for (const [cause, alike] of groupBy(refused, ({ refusal }) => refusal.cause)) {
      const titles = [...new Set(alike.map(({ reader }) => reader.runtime.title))];
      const { reader, noun, refusal } = alike[0];
      yield {
        source,
        span: (refusal.key && valueSpan(frontmatterOf(source), refusal.key)) || source.lineSpan(0),
        subject: `${reader.runtime.id}/${refusal.key ?? "file"}`,
        severity: "warning",
        message: `${listOf(titles)} never ${titles.length > 1 ? "load" : "loads"} ${noun}, and ${titles.length > 1 ? "say" : "says"} nothing: ${cause}.`,
        fix: fixOf(source, refusal),
      };
    }
  },
};

/** A file in a folder that a runtime only borrows is meant for it only where the configuration names that runtime. */
function refusalsOf({ workspace, path, settings }: CheckedFile): Refused[] {
  const shelved = shelvedAs(workspace, path).flatMap((each): Refused[] => {
    const { reader, isOwn, shelf } = each;
    const refusal = (isOwn || settings.runtimes?.includes(reader.runtime.id)) && refusalOf(workspace, each);
    return refusal ? [{ reader, noun: `this ${shelf.kind}`, refusal }] : [];
  });
  const instructions = (isInstructionsPath(workspace, path) ? readersFor(workspace, path) : []).flatMap(
    (reader): Refused[] => {
      const loading = loadingOf(workspace, reader, path);
      if (isRefusal(loading)) return [{ reader, noun: "this file", refusal: loading }];
      const target = loading && barePathIn(workspace, path);
      // A runtime may load that file by its own name.
      if (!target || loadedBy(workspace, reader, resolve(dirname(path), target))) return [];
      const cause = "this file holds only its path, as a link does that was checked out as text";
      return [{ reader, noun: target, refusal: { cause, mend: loading.imports && "import" } }];
    },
  );
  return [...shelved, ...instructions];
}

/** The path of another file, if that is all the text. */
function barePathIn(workspace: Workspace, path: string): string | undefined {
  const text = /^\s*([^\s@]{1,255})\s*$/.exec(workspace.read(path)?.text ?? "")?.[1];
  return text && workspace.kindOf(resolve(dirname(path), text)) === "file" ? text : undefined;
}

function fixOf(source: SourceText, { mend, key }: Refusal): OwnFix | undefined {
  if (mend === undefined) return undefined;
  if (mend === "quote") return { ...quoteValue(source, key!), isAutomatic: false };
  if (mend === "dropBom") return { title: "Save the file without its byte order mark", dropsBom: true };
  if (mend === "import") {
    const start = source.text.search(/\S/);
    return { title: "Import it with @", edits: [{ start, end: start, text: "@" }], isAutomatic: false };
  }
  const opening = source.text.indexOf("---");
  if (mend === "dropLeadingLines") {
    return { title: "Remove the blank lines before the frontmatter", edits: [{ start: 0, end: opening, text: "" }] };
  }
  if ("moveTo" in mend)
    return { title: `Move it to ${mend.moveTo}`, moveTo: resolve(dirname(source.path), mend.moveTo) };
  const at = source.lineAround(opening).end;
  const name = /^[a-z][\w-]*$/i.test(mend.addName) ? mend.addName : JSON.stringify(mend.addName);
  return { title: `Add name: ${name}`, edits: [{ start: at, end: at, text: `\nname: ${name}` }] };
}
