/** Neighbouring characters of one kind make a run, and a run's kind decides its marks. */
export const Kind = { word: 1, space: 2, punctuation: 3, symbol: 4, numeral: 5, unmarked: 6 } as const;

/** The first that matches decides. The lists are facts that were measured: no Unicode category gives them. */
const KINDS: [RegExp, number][] = [
  [/[\t\n \u3000]/, Kind.space],
  [/[!-/:-@[-`{-~—»«•°„–−£§€…√→（№†└│།·─═█]/, Kind.punctuation],
  // ASCII digits, Han with its own punctuation, Hangul, and all beyond U+FFFF.
  [/[\d\u3001-\u303f\u3400-\u4dbf\u4e00-\u9fff\uac00-\udfff\uf900-\ufaff]/, Kind.unmarked],
  // Accents, viramas, nuktas, tone marks and variation selectors stand outside the word.
  [/[\u0300-\u0362\u0483-\u0489\u0591-\u05af\u0740-\u074a\u07eb-\u07f3\ufe00-\ufe0f\u20d0-\u20f0]/, Kind.symbol],
  [/[\u093c\u094d\u09bc\u09cd\u0a3c\u0a4d\u0abc\u0acd\u0b3c\u0b4d\u0bcd\u0c4d\u0cbc\u0ccd\u0d4d\u0dca]/, Kind.symbol],
  [/[\u0e47-\u0e4c\u0ec8-\u0ecc\u0f84\u1037\u1039\u103a\u17c9-\u17d3\u1a60\u1a75-\u1a7c\ua9c0]/, Kind.symbol],
  [/[\p{L}\p{M}\u2160-\u2188\u24b6-\u24e9]/u, Kind.word],
  [/[\p{Nd}\p{No}]/u, Kind.numeral],
  [/[\p{P}\p{S}\p{Cf}\p{Cn}]/u, Kind.symbol],
];

const known = new Uint8Array(0x10000);

/** Of a UTF-16 code unit. */
export function kindOf(unit: number): number {
  return known[unit] || (known[unit] = classify(String.fromCharCode(unit)));
}

function classify(character: string): number {
  return KINDS.find(([pattern]) => pattern.test(character))?.[1] ?? Kind.unmarked;
}

const NEEDS_NORMALISING = /[^\t\n -~]/;
const DROPPED = /[^\P{Cc}\0\t\n]|[\ue000-\uf8ff]/gu;
const PLAIN_SPACE = /[\0\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f]/g;

export function normalised(text: string, foldsQuotes: boolean): string {
  if (!NEEDS_NORMALISING.test(text)) return text;
  const clean = text.normalize("NFC").replace(DROPPED, "").replace(PLAIN_SPACE, " ");
  return foldsQuotes ? clean.replace(/[‘’]/g, "'").replace(/[“”]/g, '"') : clean;
}
