import GithubSlugger from "github-slugger";
import { locate } from "../../inventory/skills/references";
import { linksOf, type Anchor, type Labelled } from "../../documents/markdown/links";
import { pathOfDestination } from "../../documents/markdown/mentions";
import { isExamplePath } from "../../rules/missingReference";
import type { Span, TextEdit } from "../../text/sourceText";
import { dirname, resolve } from "../../files/paths";
import { findAnchor } from "./anchors";
import { linkTo } from "./labels";
import type { Origin } from "./origin";

/** Text on its way to a new file. */
export interface Moved extends Span {
  path: string;
  /** The headings that the new file has above this text. */
  headings: string[];
}

/** Makes each link lead where it led, once some spans of a file are in other files. */
export class Relinker {
  private readonly newIds = new Map<Anchor, string>();
  private readonly definitions: Map<string, Labelled>;

  constructor(
    private readonly origin: Origin,
    private readonly moved: readonly Moved[],
  ) {
    const { anchors, definitions } = linksOf(origin.source);
    this.definitions = new Map(definitions.toReversed().map((definition) => [definition.label, definition]));
    // A repeated heading is numbered within its file, so even one that stays may get another id.
    const sluggers = new Map([[origin.source.path, new GithubSlugger()]]);
    for (const { path, headings } of moved) {
      sluggers.set(path, new GithubSlugger());
      for (const heading of headings) sluggers.get(path)!.slug(heading);
    }
    for (const anchor of anchors) {
      const slugger = sluggers.get(this.fileOf(anchor.offset))!;
      this.newIds.set(anchor, anchor.heading === undefined ? anchor.id : slugger.slug(anchor.heading));
    }
  }

  /** The file that the text at an offset ends up in. */
  fileOf(offset: number): string {
    return this.moved.find(({ start, end }) => start <= offset && offset <= end)?.path ?? this.origin.source.path;
  }

  /** A span as it reads in the file at `path`, with `others` made to it too. */
  textOf(span: Span, path: string, others: readonly TextEdit[] = []): string {
    const { text: whole } = this.origin.source;
    let [text, copied] = ["", span.start];
    for (const edit of [...this.editsIn(span, path), ...others].sort((a, b) => a.start - b.start)) {
      text += whole.slice(copied, edit.start) + edit.text;
      copied = edit.end;
    }
    return text + whole.slice(copied, span.end);
  }

  /** To the links of the text that stays. */
  editsToRest(): TextEdit[] {
    const { path, whole } = this.origin.source;
    return this.editsIn(whole, path).filter(({ start }) => this.fileOf(start) === path);
  }

  /** The definitions and footnotes that the file at `path` uses and another file gets. */
  borrowedBy(path: string): Labelled[] {
    const { uses } = linksOf(this.origin.source);
    const borrowed = new Set<Labelled>();
    const borrowFor = (isUser: (use: Labelled) => boolean): void => {
      for (const { label } of uses.filter(isUser)) {
        const definition = this.definitions.get(label);
        if (definition && this.fileOf(definition.start) !== path) borrowed.add(definition);
      }
    };
    if (this.definitions.size > 0) borrowFor(({ start }) => this.fileOf(start) === path);
    for (const { start, end } of borrowed) borrowFor((use) => use.start >= start && use.end <= end);
    return [...borrowed].sort((a, b) => a.start - b.start);
  }

  /** What must change in a span's links for it to stand in the file at `path`. */
  private editsIn({ start, end }: Span, path: string): TextEdit[] {
    const { source } = this.origin;
    return linksOf(source)
      .destinations.filter((span) => span.start >= start && span.end <= end)
      .map((span) => ({ ...span, text: this.destinationFrom(path, source.slice(span)) }))
      .filter((edit) => edit.text !== source.slice(edit));
  }

  private destinationFrom(path: string, typed: string): string {
    const { source } = this.origin;
    if (/^(?:[a-z][\w+.-]*:|[/~?]|#?$)/i.test(typed)) return typed;
    const target = pathOfDestination(typed);
    const isOwn = target === "" || resolve(dirname(source.path), target) === source.path;
    const id = /#(.+)/.exec(typed)?.[1];
    if (!isOwn || id === undefined) return this.rebased(path, typed, target);

    const anchor = findAnchor(source, id);
    const [file, newId] = anchor ? [this.fileOf(anchor.offset), this.newIds.get(anchor)!] : [source.path, id];
    const fragment = `#${!anchor || newId === anchor.id ? id : newId}`;
    if (file !== path) return linkTo(dirname(path), file) + fragment;
    return (path === source.path ? typed.slice(0, typed.indexOf("#")) : "") + fragment;
  }

  /** A placeholder stays as typed, and so does a path that is right from the project's top. */
  private rebased(path: string, typed: string, target: string): string {
    const { workspace, source } = this.origin;
    const [from, to] = [dirname(source.path), dirname(path)];
    const beside = resolve(from, target);
    const isElsewhere = (): boolean =>
      isExamplePath(target) || locate(workspace, source.path, { target, isLink: true }) !== beside;
    if (from === to || (!workspace.exists(beside) && isElsewhere())) return typed;
    const [bare, down] = [typed.replace(/^(?:\.\/)+/, ""), `${linkTo(from, to)}/`];
    const isInside = bare.startsWith(down) && /^[^#?:/]+(?:[#?/]|$)/.test(bare.slice(down.length));
    return isInside ? bare.slice(down.length) : `${linkTo(to, from)}/${bare}`;
  }
}
