/** 12345 as "12,345", whatever the locale. `Intl` would add to every start-up. */
export function formatNumber(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 line", "1,200 lines". */
export function quantity(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

/** To one decimal. */
export function percentOf(part: number, whole: number): number {
  return (whole && Math.round((1000 * part) / whole) / 10) || 0;
}

/** "10.9%". The one way to write a share. Something never reads as nothing, nor a part as the whole. */
export function formatPercent(part: number, whole = 1): string {
  const percent = percentOf(part, whole);
  if (percent === 100 && part < whole) return ">99.9%";
  return percent === 0 && part > 0 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/** "a, b, c", with a count in place of the rest of a long list. */
export function listed(names: Iterable<string>, most = 8): string {
  const all = [...names];
  const rest = all.length - most;
  return all.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** "$1,234.50". An amount that rounds to no cent keeps two digits of its own, so that it never reads as free. */
export function formatDollars(dollars: number): string {
  if (dollars > 0 && dollars < 0.0995) return dollars < 0.00001 ? "<$0.00001" : `$${dollars.toPrecision(2)}`;
  const [whole, cents] = dollars.toFixed(2).split(".");
  return `$${formatNumber(Number(whole))}.${cents}`;
}

/** The user's text on one line, with no Markdown, HTML or icon left in it. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-&(-+:-@[-`{-~]/g, "\\$&");
}

/** "a, b and c", or past `most`, "a, b and 4 more". */
export function listOf(items: readonly string[], most = Infinity): string {
  const comma = items.length > 2 && items.some((item) => item.includes(",")) ? "; " : ", ";
  const shown = items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2
    ? shown.join("")
    : `${shown.slice(0, -1).join(comma)}${comma === "; " ? ";" : ""} and ${shown.at(-1)!}`;
}

/** As a JSON file or a command's output has it. */
export function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** As a POSIX shell would take it for one word. */
export function shellWord(word: string): string {
  return /^[\w.][\w./@:-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
