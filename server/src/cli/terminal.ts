/** The user's text with no control character, so that it cannot move the cursor or pose as another line of output. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]+/gu, " ");
}
