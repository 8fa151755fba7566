import type { SyntaxNode } from "@lezer/common";
import GithubSlugger from "github-slugger";
import { oncePerVersion, type SourceText, type Span } from "../../text/sourceText";
import { markdownTree } from "./parse";

/** All that ties one place in a Markdown file to another place, each list in document order. */
export interface Links {
  /** Of links, images, definitions and HTML attributes, without angle brackets or quotes. */
  destinations: Span[];
  anchors: Anchor[];
  /** `[label]: …`, and footnotes. Of two with one label the first counts. */
  definitions: Labelled[];
  /** Bracketed text that a definition may turn into a link. */
  uses: Labelled[];
}

export interface Anchor {
  /** What follows the `#` in a link to it. */
  id: string;
  offset: number;
  /** The heading's text, where the id comes from it and so depends on the headings above. */
  heading?: string;
}

export interface Labelled extends Span {
  label: string;
}

const ATTRIBUTE = /\s(href|src|poster|srcset|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>`]+))/dgi;
const FOOTNOTE = /^ {0,3}\[(\^[^\]\s]+)\]:.*(?:\n(?!\[\^).+|\n\n(?= {4}).+)*/gm;
const CUSTOM_ID = /\s*\{#([\w-]+)\}$/;

export const linksOf = oncePerVersion((source): Links => {
  const links: Links = { destinations: [], anchors: [], definitions: [], uses: [] };
  const slugger = new GithubSlugger();
  markdownTree(source).iterate({
    enter({ name, from: start, to: end, node }) {
      const typed = (): string => source.text.slice(start, end);
      if (name.includes("Heading")) {
        const text = plainText(source, node);
        const custom = CUSTOM_ID.exec(text)?.[1];
        links.anchors.push({ id: slugger.slug(text), offset: start, heading: text });
        if (custom) links.anchors.push({ id: custom, offset: start });
      } else if (name === "HTMLBlock" || name === "HTMLTag") {
        addAttributes(links, typed(), start);
      } else if (name === "Link" || name === "Image") {
        addDestination(links, source, node);
        if (typed().endsWith(")")) return;
        for (const [, label] of typed().matchAll(/\[([^[\]]+)\]/g)) links.uses.push(labelled(label!, start, end));
      } else if (name === "LinkReference" && !typed().startsWith("[^")) {
        addDestination(links, source, node);
        const label = node.getChild("LinkLabel")!;
        links.definitions.push(labelled(source.text.slice(label.from + 1, label.to - 1), start, end));
      } else if (name === "LinkReference" || name === "Paragraph") {
        for (const { index } of typed().matchAll(/^\[\^[^\]\s]+\]:/gm)) addFootnote(links, source, start + index);
      }
    },
  });
  links.destinations.sort((a, b) => a.start - b.start);
  return links;
});

const MARKUP = /Mark$|^(?:LinkTitle|LinkLabel|HTMLTag|Comment|Image)$/;

/** A heading or paragraph as it is shown, on one line. `keepCode` leaves the backticks and escapes in. */
export function plainText(source: SourceText, node: SyntaxNode, keepCode = false): string {
  const shown = (parent: SyntaxNode): string => {
    let [text, copied] = ["", parent.from];
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      text += source.text.slice(copied, child.from);
      copied = child.to;
      const isHidden = MARKUP.test(child.name) || isDestination(source, child);
      if (keepCode && child.name === "CodeMark") text += source.text.slice(child.from, child.to);
      else if (child.name === "Escape" && !keepCode) text += source.text[child.to - 1];
      else if (!isHidden) text += shown(child);
    }
    return text + source.text.slice(copied, parent.to);
  };
  return shown(node).replace(/\s+/g, " ").trim();
}

export function withoutCustomId(title: string): string {
  return title.replace(CUSTOM_ID, "");
}

/** An address in a link's text is a URL node too. A destination follows `(` or `:`. */
function isDestination(source: SourceText, { name, prevSibling: mark }: SyntaxNode): boolean {
  return name === "URL" && mark?.name === "LinkMark" && /[(:]/.test(source.text[mark.from]!);
}

function addDestination(links: Links, source: SourceText, link: SyntaxNode): void {
  const url = link.getChildren("URL").find((node) => isDestination(source, node));
  if (!url) return;
  const bracket = source.text[url.from] === "<" ? 1 : 0;
  links.destinations.push({ start: url.from + bracket, end: url.to - bracket });
}

function addAttributes(links: Links, html: string, offset: number): void {
  for (const tag of html.matchAll(/<[a-z][^<>]*>/gi)) {
    for (const attribute of tag[0].matchAll(ATTRIBUTE)) {
      const [from, to] = attribute.indices!.slice(2).find(Boolean)!;
      const [name, value, start] = [attribute[1]!.toLowerCase(), tag[0].slice(from, to), offset + tag.index + from];
      if (name === "id" || name === "name") links.anchors.push({ id: value, offset: start });
      else {
        for (const { 0: url, index } of value.matchAll(name === "srcset" ? /(?<=^|,\s+)[^\s,]\S*(?<!,)/g : /.+/g)) {
          links.destinations.push({ start: start + index, end: start + index + url.length });
        }
      }
    }
  }
}

function addFootnote(links: Links, source: SourceText, start: number): void {
  FOOTNOTE.lastIndex = source.lineAround(start).start;
  const match = FOOTNOTE.exec(source.text);
  if (match && match.index <= start) links.definitions.push(labelled(match[1]!, start, FOOTNOTE.lastIndex));
}

function labelled(label: string, start: number, end: number): Labelled {
  return { label: label.trim().replace(/\s+/g, " ").toLowerCase(), start, end };
}
