// A guess at which values are secret, so that a digest leaves them out and stays the same when one is changed.
// Nothing is shown or saved because this finds no secret in it.
import { mapValues } from "../../../shared/src/objects";

const SECRET_NAME =
  /key|token|secret|passw|passphrase|credential|auth(?!ors?\b)|cookie|bearer|dsn|(?:^|[_-])(?:pat|pass)$|_pwd$/i;
const HIDDEN = "***";

export function hasSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** `API_KEY` is one whatever it holds. So is a long run of letters and digits, whatever it is called. */
function isSecret(name: string, value: string): boolean {
  return SECRET_NAME.test(name) || /:\/\/[^/\s]*:[^/\s]*@/.test(value) || masked(value) !== value;
}

/** Each variable or header, with a secret's value hidden. */
export function maskedValues(values: Record<string, string>): Record<string, string> {
  return mapValues(values, (value, name) => (isSecret(name, value) ? HIDDEN : value));
}

/** A command's words, without the value of `--token` and its kin. */
export function maskedWords(words: readonly string[]): string[] {
  return words.map((word, index) => {
    const before = words[index - 1] ?? "";
    const isValue = /^--?[\w-]+$/.test(before) && SECRET_NAME.test(before) && !word.startsWith("-");
    return isValue ? HIDDEN : masked(word);
  });
}

/** Without a password in an address, the value in `token=…` or `Authorization: …`, or what looks like a key. */
export function masked(text: string): string {
  return text
    .replace(/(?<=:\/\/)[^/\s@]+(?=@)/g, HIDDEN)
    .replace(/(?<![\w-])([\w-]+)(=|: )((?:Bearer |Basic )?[^\s&"']+)/g, (whole, name: string, sign: string) =>
      SECRET_NAME.test(name) ? name + sign + HIDDEN : whole,
    )
    .replace(/[A-Za-z\d]{20,}/g, (run) => (/\d/.test(run) && /[A-Za-z]/.test(run) ? HIDDEN : run));
}
