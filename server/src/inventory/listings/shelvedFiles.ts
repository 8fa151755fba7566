import { cardOf, textIn } from "../../documents/card";
import { layoutOf } from "../../documents/frontmatter";
import { stringsIn } from "../../runtimes/kit/instructions";
import { Size } from "../../text/size";
import { settingsFor } from "../../project/settings";
import { query, type Workspace } from "../../project/workspace";
import type { Item } from "../item";
import { listedAs, listedBy } from "./listings";
import { shelvedAs, verdictOn } from "./shelves";
import { bodyOf } from "../skills/skills";

/** What is sent once a skill or a command is used, or a subagent's prompt. */
export const shelvedBody = query((workspace, path): Item | undefined => {
  const skillBody = bodyOf(workspace, path);
  if (skillBody) return skillBody;
  const found = shelvedAs(workspace, path)
    .filter(({ misplaced }) => !misplaced)
    .map(({ shelf, reader }) => ({ kind: shelf.kind, ...verdictOn(workspace, reader, workspace.realPath(path)) }))
    .find(({ kind, entry, refusal }) => entry ?? refusal ?? kind === "command");
  const source = found && workspace.read(path);
  if (!source) return undefined;
  const { fields, stem } = cardOf(source);
  const span = layoutOf(source).body;
  const text = path.endsWith(".toml") ? (textIn(fields.developer_instructions) ?? "") : source.slice(span);
  const isPrompt = found.kind === "subagent";
  return {
    kind: found.kind === "subagent" ? "prompt" : `${found.kind}-body`,
    name: found.entry?.name ?? stem,
    load: isPrompt ? "always" : "on_activation",
    source,
    span,
    size: new Size(text, settingsFor(workspace, path).tokenizer),
  };
});

/** The bodies of the skills that a subagent's `skills` key loads whole, and the names that match none. */
export function preloadedSkills(workspace: Workspace, path: string): { bodies: Item[]; unfound: string[] } {
  const source = workspace.read(path)!;
  const names = stringsIn(cardOf(source).fields.skills).flatMap((each) => each.split(/[\s,]+/).filter(Boolean));
  const readers = names.length > 0 ? listedAs(workspace, path).map(({ listing }) => listing.reader) : [];
  const entries = readers
    .flatMap((reader) => listedBy(workspace, reader))
    .flatMap(({ entry }) => (entry.kind === "skill" ? entry : []));
  const bodies = names.map((name) => {
    const entry = entries.find((each) => each.name === name || each.name.endsWith(`:${name}`));
    return entry && bodyOf(workspace, entry.path);
  });
  return {
    bodies: bodies.flatMap((body): Item[] => (body ? [{ ...body, load: "always" }] : [])),
    unfound: names.filter((_, index) => !bodies[index]),
  };
}
