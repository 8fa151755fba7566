import { sumOf } from "../../../../shared/src/collections";
import { isObject } from "../../../../shared/src/objects";
import { remembered } from "../../remembered";
import { tokenizerFor, type Tokenizer, type TokenizerName } from "../../text/tokenizers";
import type { Preamble } from "../../recordings/conversation";
import type { Message, Part, TokenCache } from "../../recordings/message";
import type { Scale } from "./counter";

/** The role and delimiters that OpenAI's chat format puts around a message. */
export const FRAMING_TOKENS = 4;

/** Weighs text by its tokens in `encoding`, times `scale`. Each text is tokenised once, whatever the two figures. */
export function tokenScale(encoding: TokenizerName, scale = 1, perMessage = FRAMING_TOKENS): Scale {
  const tokens = countsOf(tokenizerFor(encoding));
  return {
    message: (message) => perMessage + scale * tokens.inMessage(message),
    part: (part) => tokens.inPart(part),
    preamble: remembered((preamble: Preamble) => {
      const { tools, system } = tokens.inPreamble(preamble);
      return { tools: scale * tools, system: scale * system, total: scale * (tools + system) };
    }),
  };
}

/** The words of a system prompt, whether it is a string, blocks, a LangChain message or an ADK content. */
export function systemText(system: unknown): string {
  if (Array.isArray(system)) return system.map(systemText).join("\n");
  if (isObject(system))
    return systemText(system.text ?? system.content ?? system.parts ?? system.data ?? system.kwargs);
  return typeof system === "string" ? system : "";
}

/** At the start of a result. Further in, they are a quarter of the offset apart. */
const CHECKPOINT_EVERY = 512;
const NO_CHECKPOINTS: TokenCache["checkpoints"] = [];
/** In every tokenizer no token spans this place, and none after it depends on what is before. */
const TOKEN_BOUNDARY = /[A-Za-z0-9](?=[\n",])/g;

class TokenCounts {
  /** The conversations of one agent share a prompt, which is then counted once for all of them. */
  private lastSystemPart?: Part;

  constructor(private readonly tokenizer: Tokenizer) {}

  inMessage({ role, parts }: Pick<Message, "role" | "parts">): number {
    let tokens = 0;
    for (const part of parts) {
      if (role === "system" && !part.tokens && part.text === this.lastSystemPart?.text)
        part.tokens = this.lastSystemPart.tokens;
      tokens += this.inPart(part);
    }
    if (role === "system" && parts[0]) this.lastSystemPart = parts[0];
    return tokens;
  }

  inPart(part: Part): number {
    return this.cacheOf(part).total;
  }

  readonly inPreamble = remembered(({ system, tools }: Preamble) => {
    const prompt: Part = { kind: "text", text: systemText(system) };
    const inTools = sumOf(tools, (tool) => (isObject(tool) ? this.inTool(tool) : 0));
    return { system: prompt.text ? this.inMessage({ role: "system", parts: [prompt] }) : 0, tools: inTools };
  });

  private readonly inTool = remembered((tool: object) => this.tokenizer.count(JSON.stringify(tool)));

  private cacheOf(part: Part): TokenCache {
    return part.tokens?.encoding === this.tokenizer.name ? part.tokens : (part.tokens = this.count(part));
  }

  /** A result that was cut starts as its origin does, so only its end is tokenised. */
  private count({ kind, text, origin }: Part): TokenCache {
    const encoding = this.tokenizer.name;
    if (kind === "call" && encoding.startsWith("claude")) {
      return { encoding, total: this.tokenizer.count(unescaped(text)), checkpoints: NO_CHECKPOINTS };
    }
    if (kind !== "result" || text.length <= CHECKPOINT_EVERY) {
      return { encoding, total: this.tokenizer.count(text), checkpoints: NO_CHECKPOINTS };
    }
    const checkpoints: TokenCache["checkpoints"][number][] = [];
    let offset = 0;
    let tokens = 0;
    for (const checkpoint of origin ? this.cacheOf(origin).checkpoints : []) {
      if (text.slice(offset, checkpoint.offset + 1) !== origin!.text.slice(offset, checkpoint.offset + 1)) break;
      checkpoints.push(checkpoint);
      ({ offset, tokens } = checkpoint);
    }
    while (offset < text.length) {
      TOKEN_BOUNDARY.lastIndex = offset + Math.max(CHECKPOINT_EVERY, offset >> 2);
      const end = TOKEN_BOUNDARY.test(text) ? TOKEN_BOUNDARY.lastIndex : text.length;
      tokens += this.tokenizer.count(text.slice(offset, end));
      offset = end;
      if (offset < text.length) checkpoints.push({ offset, tokens });
    }
    return { encoding, total: tokens, checkpoints };
  }
}

const ESCAPED: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Claude writes and reads a call's string arguments as they are, where a recording has them as JSON. */
function unescaped(json: string): string {
  return json.replace(/\\(["\\ntr])/g, (_, letter: string) => ESCAPED[letter] ?? letter);
}

const countsOf = remembered((tokenizer: Tokenizer) => new TokenCounts(tokenizer));
