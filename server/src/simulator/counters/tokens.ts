import { tokenizerFor, type Tokenizer } from "../../text/tokenizer";
import type { Preamble } from "../conversation";
import { isObject } from "../json/values";
import type { Part } from "../message";
import { remembered, type Scale } from "./counter";

export type Encoding = "o200k_base" | "cl100k_base";

/** The role and delimiters that OpenAI's chat format puts around a message. */
export const FRAMING_TOKENS = 4;

/** Weighs text by its tokens in `encoding`, times `scale`. Each text is tokenised once, whatever the two figures. */
export function tokenScale(encoding: Encoding, scale = 1, perMessage = FRAMING_TOKENS): Scale {
  const tokens = COUNTS[encoding];
  return {
    message: ({ parts }) => perMessage + scale * parts.reduce((sum, part) => sum + tokens.inPart(part), 0),
    part: (part) => tokens.inPart(part),
    preamble(preamble) {
      const { tools, system } = tokens.inPreamble(preamble);
      return { tools: scale * tools, system: scale * system, total: scale * (tools + system) };
    },
  };
}

/** The words of a system prompt, whether it is a string, blocks, a LangChain message or an ADK content. */
export function systemText(system: unknown): string {
  if (Array.isArray(system)) return system.map(systemText).join("\n");
  if (isObject(system))
    return systemText(system.text ?? system.content ?? system.parts ?? system.data ?? system.kwargs);
  return typeof system === "string" ? system : "";
}

/** A text's tokens up to an offset. */
interface Checkpoint {
  offset: number;
  tokens: number;
}

const CHECKPOINT_EVERY = 1024;
/** In both encodings no token spans this place, and none after it depends on what is before. */
const TOKEN_BOUNDARY = /[A-Za-z0-9](?=[ \n",])/g;

class TokenCounts {
  private lastSystem = { text: "", tokens: 0 };

  constructor(private readonly tokenizer: Tokenizer) {}

  inPart(part: Part): number {
    return part.text === "" ? 0 : this.checkpoints(part).at(-1)!.tokens;
  }

  readonly inPreamble = remembered(({ system, tools }: Preamble) => {
    // The conversations of one agent share a prompt.
    const text = systemText(system);
    if (text !== this.lastSystem.text) this.lastSystem = { text, tokens: this.tokenizer.count(text) };
    const inTools = tools.reduce<number>((sum, tool) => sum + (isObject(tool) ? this.inTool(tool) : 0), 0);
    return { system: this.lastSystem.tokens, tools: inTools };
  });

  private readonly inTool = remembered((tool: object) => this.tokenizer.count(JSON.stringify(tool)));

  /** The last is the end of the text. A text that was cut starts as its origin does, so only its end is tokenised. */
  private readonly checkpoints: (part: Part) => Checkpoint[] = remembered(({ text, origin }: Part) => {
    const found: Checkpoint[] = [];
    let [offset, tokens] = [0, 0];
    for (const checkpoint of origin ? this.checkpoints(origin).slice(0, -1) : []) {
      if (text.slice(offset, checkpoint.offset + 1) !== origin!.text.slice(offset, checkpoint.offset + 1)) break;
      found.push(checkpoint);
      ({ offset, tokens } = checkpoint);
    }
    while (offset < text.length) {
      TOKEN_BOUNDARY.lastIndex = offset + CHECKPOINT_EVERY;
      const end = TOKEN_BOUNDARY.test(text) ? TOKEN_BOUNDARY.lastIndex : text.length;
      tokens += this.tokenizer.count(text.slice(offset, end));
      found.push({ offset: (offset = end), tokens });
    }
    return found;
  });
}

const COUNTS: Record<Encoding, TokenCounts> = {
  o200k_base: new TokenCounts(tokenizerFor("o200k_base")),
  cl100k_base: new TokenCounts(tokenizerFor("cl100k_base")),
};
