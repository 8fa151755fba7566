/** One line: a lower-case key, and text in single quotes, in double quotes with no escape, or in none. */
const PAIR = /^([a-z][\w-]{0,99}): (?:'((?:[^']|'')*)'|"([^"\\]*)"|([A-Za-z].*))$/;
const NOT_TEXT = /^(?:true|false|null)$/i;
/** Without quotes, these end the text or start a mapping. */
const ENDS_TEXT = /: | #|[: ]$/;
const LONGEST = 8192;

/**
 * Most frontmatter is only `key: text` lines, and the full parser would take a sixth of a check to read them.
 * Gives what that parser gives, or undefined where the YAML is anything more.
 */
export function plainPairs(yaml: string): Record<string, string> | undefined {
  if (yaml.length > LONGEST || /[^\S \n]|[^\P{Cc}\n]/u.test(yaml)) return undefined;
  const pairs: Record<string, string> = {};
  for (const line of yaml.split("\n")) {
    const [, key, single, double, bare] = PAIR.exec(line) ?? [];
    if (key === undefined || key in pairs || NOT_TEXT.test(key)) return undefined;
    if (bare !== undefined && (NOT_TEXT.test(bare) || ENDS_TEXT.test(bare))) return undefined;
    pairs[key] = bare ?? double ?? single!.replaceAll("''", "'");
  }
  return pairs;
}
