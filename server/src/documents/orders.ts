import type { BlockKind } from "./markdown/blocks";
import type { Statement } from "./markdown/statements";
import { wordsFor } from "./languages";

const SHOUTED = /\b(?:MUST|NEVER|ALWAYS|CRITICAL|IMPORTANT|MANDATORY|DO NOT|DON'T|STOP)\b/;
const ALARM =
  /[⚠⛔🚫🚨🛑❗]|\[!(?:WARNING|CAUTION|IMPORTANT)\]|\b(?:warning|caution|danger|important|critical)\W{0,3}:/iu;
/** At the start of a sentence, an item or a cell, where these words command and do not describe. */
const COMMAND =
  /(?:^|[.!?:;,|—–(]|\band|\bbut|\bso|\s-)[^\p{L}\n]{0,8}(?:never|always|do not|don['’]t|avoid|stop|refuse|reject|make sure|be sure|ensure(?=.*\b(?:before|first|back(?:ed)? ?up|user)\b)|wait for|only (?:use|run|call|if|after|when)|(?:use|call|run) (?:this|it)(?: tool)? only)\b/imu;
/** An approval step, or a guard against loss. */
const GUARD = wordsFor(
  "you (?:must|should|need to|may not|cannot)|(?:must|should|shall) (?:not|never|always)|forbidden|prohibited|not allowed to|" +
    "(?:ask|tell|warn|show|confirm with|check with) (?:the )?(?:user|human|them)|(?:for|get|obtain|without|explicit|user['’]?s?) (?:approval|confirmation|consent|permission)|" +
    "(?:ask|confirm|check) (?:before|first)|(?:call|run) \\S+ first|should only|only be (?:used|called|run)|(?:used?|called) only (?:if|when|after|once|by)|not to be (?:used|called|run)|with caution|be careful|" +
    "irreversibl[ey]|not reversible|no undo|can(?:not|['’]t) be (?:undone|reversed|recovered)|permanently|destructive|data loss|overwrites (?:the |an |any )?existing|real money|under no circumstances|" +
    "the (?:only|sole) (?:place|way|one|class|module|function|file|caller|entry)|only \\S+(?: \\S+)? (?:may|should|is allowed)|alone may",
  "orders",
);
/** In reference matter it is a tip on that topic. Elsewhere it may be a step. */
const TIP = /\bensure\b/i;
const DUTY = /\b(?:must|shall|mandatory)\b/i;

/** The first words by which a text tells the agent what it has to do or leave, if it does. Bodies, instructions and docstrings all use this. */
export function orderIn(text: string, kind: BlockKind = "text", isInReference = false): string | undefined {
  // In a table or in code, "must" describes a value.
  const signs =
    kind === "code"
      ? [SHOUTED]
      : [SHOUTED, ALARM, COMMAND, GUARD, ...(isInReference ? [] : [TIP]), ...(kind === "table" ? [] : [DUTY])];
  const judged = kind === "code" || SHOUTED.test(text) ? text : proseOf(text);
  return signs
    .map((sign) => sign.exec(judged)?.[0].replace(/^[^\p{L}\p{So}]+/u, ""))
    .find((words) => words !== undefined);
}

const VERB =
  /^[^\p{L}]*(?:no|only|add|build|get|load|obtain|ask|apply|avoid|call|check|choose|create|define|delete|describe|document|follow|identify|include|keep|list|make|note|prefer|put|read|remove|return|run|send|set|skip|start|test|update|use|verify|write) /iu;

/** Whether a line of English opens as an instruction commonly does. */
export function startsWithVerb(line: string): boolean {
  return VERB.test(line);
}

/** Rarer than those above, or as often a noun, so they count only in a sentence that is judged by itself. */
const OTHER_VERB =
  /^[^\p{L}]*(?:annotate|assume|be|bump|catch|change|clean|close|commit|confirm|consider|convert|copy|cover|declare|deploy|disable|edit|enable|encrypt|enforce|escape|explain|export|extract|fail|favou?r|finish|fix|format|give|group|handle|implement|import|indent|install|investigate|leave|let|limit|lint|log|look|mark|match|mention|merge|minimi[sz]e|mock|move|name|open|pass|pin|place|preserve|push|raise|rebase|record|refactor|reference|refrain|register|remember|rename|replace|reply|report|respect|respond|restart|reuse|review|rewrite|saniti[sz]e|save|search|see|separate|sign|sort|split|squash|stay|stick|store|suggest|take|tell|throw|treat|try|validate|wait|work|wrap) /iu;
const AS_NOUN = /^\S+ &|^\S+ (?:of|(?:\S+ ){0,2}(?:is|are|was|has|have|can|will))\b|^[^\p{L}]*see /iu;
const REQUEST = wordsFor(
  "should|ought to|ha(?:ve|s) to|needs? to|please|(?:is|are) required|(?<!\\()requires?|(?:^|is |are |not )allowed|only (?:when|if)|at (?:most|least)|no more than|(?:go(?:es)?|belongs?) (?:in|under)|^when (?:not )?to",
  "requests",
);
const STRESSED = /\b(?:ONLY|REQUIRED|NOT)\b/;
/** "It never deletes" describes. */
const HABIT = /\b(?:never|always) (?=[a-z]+[^\Wsu]s\b)/g;
const CONDITION = /^(?:if|when(?:ever)?|before|after|for|in|to|unless|once|while|on|otherwise|then)\b/i;
/** A name in code and what it is, as in a list of files. */
const ENTRY = /^`[^`]+`(?: \/ `[^`]+`)?(?:$|:| [-–—(])/;
/** What a command is for, and the command. */
const CAPTION = /^(?!use|prefer|only)(?:(?!\b(?:before|after|when|if|first|instead)\b)[^:`]){1,80}: `[^`]+ [^`]+`/i;
/** Its items have the form of imperatives. */
const ABILITIES = /\b(?:can(?: now| also)?|lets you|able to):$/;
/** A list under such a heading is one of orders, however its items are put. */
const BINDING = wordsFor("rules?|constraints|guardrails?|guidelines|conventions|standards|style|boundaries", "rules");

/** Whether one statement is an order: by its own words, as a bare imperative, or by what introduces it. */
export function isOrder({ kind, text, leadIn, heading, isListed, isShell }: Statement): boolean {
  if (orderIn(text.replace(HABIT, ""), kind)) return true;
  const prose = proseOf(text);
  if (kind !== "code" && STRESSED.test(prose)) return true;
  if (kind === "heading" || kind === "table" || (kind === "code" && (!isShell || text.startsWith("#")))) return false;
  if (heading && STRESSED.test(heading.text)) return true;
  if (leadIn && (orderIn(leadIn.text, leadIn.kind) || (isListed && startsProhibitions(leadIn)))) return true;
  if (kind === "code" || ENTRY.test(text)) return false;
  if (leadIn?.text.endsWith(":") && isOrder(leadIn)) return true;
  if (CAPTION.test(text) || [leadIn, leadIn?.leadIn].some((each) => each && ABILITIES.test(each.text))) return false;
  if (isListed && heading && BINDING.test(heading.text)) return true;
  // After a label of a few words, the order is what follows it.
  const clauses = prose.replace(/^(?:[^\s:]+ ){0,2}[^\s:]+: /, "").split(/[:;] | [-–—→] /);
  const starts = clauses.flatMap((clause) => (CONDITION.test(clause) ? clause.split(", ") : clause));
  const isImperative = (start: string): boolean =>
    (startsWithVerb(start) || OTHER_VERB.test(start)) && !AS_NOUN.test(start);
  return REQUEST.test(prose) || starts.some(isImperative);
}

const OF_THE_LIST =
  /\b(?:(?:never|do not|don['’]t|must not|avoid)(?: do(?: here)?|(?: \w+){0,3} (?:these|the following)(?: \w+)?)?|forbidden|prohibited|not allowed):$/i;
/** "Don't forget:" requires what it lists. */
const REQUIRING = /\b(?:without|forget|skip|omit)\b/i;

/** Such as "Do not:", "What to avoid" or "Never do any of the following:". */
export function startsProhibitions({ text }: Statement): boolean {
  return !REQUIRING.test(text) && (text.length <= 20 ? forbids(text) : OF_THE_LIST.test(text));
}

const NEGATION = wordsFor("never|not|no|cannot|\\w+n['’]ts?|avoid|forbidden|prohibited", "negations");
const FORCE = new RegExp(
  `${NEGATION.source}|${wordsFor("always|must|should|shall|may|can|do|you|please", "orders").source}`,
  "giu",
);

export function forbids(text: string): boolean {
  return NEGATION.test(proseOf(text));
}

const HEDGE =
  /\b(?:optional(?:ly)?|ideally|preferably|(?:if|when|where) (?:possible|convenient)|try to|feel free|you may(?! not))\b/i;

/** Whether it leaves the choice to the agent. */
export function hedges(text: string): boolean {
  return HEDGE.test(proseOf(text));
}

/** Without the words that say whether, and how firmly, a thing is to be done. */
export function withoutForce(text: string): string {
  return text.replace(FORCE, " ");
}

/** Without code and addresses. */
export function proseOf(text: string): string {
  return text.replace(/^[ >]*(`{3,}|~{3,})[^]*?^[ >]*\1|`[^`\n]*`|\w+:\/\/\S+/gm, "x");
}

const ENGLISH = /\b(?:the|and|of|to|for|with|is|are|or|when|from|that|this|use|if|it|by|as|an?|in|on)\b/gi;

/** Whether a text is English, or too short to hold an order. The words for orders in other languages are only the commonest. */
export function isPlainEnglish(text: string): boolean {
  const prose = proseOf(text);
  if ((prose.match(/[^\P{L}\p{ASCII}]/gu)?.length ?? 0) > 4) return false;
  const sentences = prose.match(/(?:\p{L}+,? ){4,}\p{L}+[.!:]/gu)?.join(" ");
  return !sentences || (prose.match(ENGLISH)?.length ?? 0) * 16 >= sentences.split(" ").length;
}
