import { unescape } from "node:querystring";
import { linksOf, type Anchor } from "../../documents/markdown/links";
import { oncePerVersion, type SourceText } from "../../text/sourceText";

/** What `#id` leads to. Renderers and authors differ on emoji and punctuation, so a near match counts too. */
export function findAnchor(source: SourceText, typed: string): Anchor | undefined {
  const [index, id] = [indexOf(source), unescape(typed)];
  return index.get(`#${id}`) ?? (lettersOf(id) ? index.get(lettersOf(id)) : undefined);
}

const indexOf = oncePerVersion((source): Map<string, Anchor> => {
  const lastFirst = linksOf(source).anchors.toReversed();
  return new Map(lastFirst.flatMap((anchor) => [`#${anchor.id}`, lettersOf(anchor.id)].map((key) => [key, anchor])));
});

function lettersOf(id: string): string {
  return id.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
