// What may be shown of a launch. Nobody can tell which values are secret, so none is shown.
import type { Launch } from "../runtimes/runtime";

const HIDDEN = "***";
/** The start of a command whose next word is the package, module or script that it runs. */
const RUNNER =
  /(?:^|[/\\ ])(?:p?npx|bunx|uvx|(?:pipx|npm|pnpm|yarn|uv|poetry|deno|bun) (?:run|dlx|exec)|python[\d.]*(?:\.exe)? -m)(?: -y| --yes)?$/;
const PACKAGE = /^(?:@[\w.-]+\/)?\w[\w.-]*(?:(?:@|==)[\w.^~-]+)?$/;
const OPTION = /^(?:--(?:[a-z][a-z-]*(?:=|$)|$)|-[A-Za-z]|[A-Z][A-Z_]*=(?=[^=]))/;

/** Whether a word is the path of a file or folder that exists. */
export type IsPath = (word: string) => boolean;

/** The program, what it runs, the paths and the names of its options. */
export function shownWords(words: readonly string[], isPath: IsPath): string[] {
  const program = words.findIndex((word) => !word.includes("="));
  return words.map((word, index) => {
    const isRun = PACKAGE.test(word) && RUNNER.test(words.slice(0, index).join(" "));
    if ((index === program && !/\s/.test(word)) || isRun || isPath(word)) return word;
    const option = OPTION.exec(word)?.[0] ?? "";
    return option + shownValue(word.slice(option.length));
  });
}

/** A variable's name is no value. */
function shownValue(value: string): string {
  return /^(?:\$\{(?:\w+:)?[\w.-]+\})?$/.test(value) ? value : HIDDEN;
}

function shownAddress(url: string): string {
  if (!/^https?:/i.test(url) || !URL.canParse(url)) return shownValue(url);
  const { origin, pathname, search } = new URL(url);
  return origin + (pathname + search === "/" ? "" : `/${HIDDEN}`);
}

/** As it would be typed. */
export function commandLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./\\*-]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}

/** `written` has its variables not yet filled in. The first line says what is started. */
export function describeLaunch(written: Launch, isPath: IsPath): string[] {
  const [line, values] =
    "url" in written
      ? [`Calls: ${shownAddress(written.url)}`, written.headers]
      : [`Runs: ${commandLine(shownWords(written.command, isPath))}`, written.env];
  const pairs = Object.entries(values).map(([name, value]) => `${name}=${shownValue(value)}`);
  return [line, ...(pairs.length > 0 ? [`With: ${commandLine(pairs)}`] : [])];
}
