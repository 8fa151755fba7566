import type { BlockKind } from "./markdown/blocks";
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
    "irreversibl[ey]|can(?:not|['’]t) be (?:undone|reversed|recovered)|permanently|destructive|data loss|under no circumstances|" +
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
  const judged = kind === "code" ? text : SHOUTED.test(text) ? text : proseOf(text);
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
