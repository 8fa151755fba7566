/** Server to client: show a fix as a diff. The answer is `true` from an editor that can. */
export const SHOW_PREVIEW = "contextBudget/showPreview";

/** Server to client: let the user pick one of some fixes. The answer is its title, or `null`. */
export const CHOOSE_FIX = "contextBudget/chooseFix";

export interface FixChoices {
  titles: string[];
}

export interface Preview {
  title: string;
  /** A new file has no `before`. */
  files: { uri: string; before?: string; after: string }[];
  /** Makes the fix. */
  apply: { command: string; arguments: unknown[] };
}
