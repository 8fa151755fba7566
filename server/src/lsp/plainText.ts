/** VS Code would draw `$(name)` as an icon, and make `[text](command:…)` in a notification a link. */
export function asText(text: string): string {
  return text.replace(/(?<=[$\]])\(/g, " (");
}
