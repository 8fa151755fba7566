// Names for the help text, which loads nothing else.
export { TOKENIZER_NAMES } from "../text/tokenizers";
