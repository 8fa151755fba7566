/** Server to client: show a fix as a diff. The answer is `true` from an editor that can. */
export const SHOW_PREVIEW = "contextBudget/showPreview";

export interface Preview {
  title: string;
  /** A new file has no `before`. */
  files: { uri: string; before?: string; after: string }[];
  /** Makes the fix. */
  apply: { command: string; arguments: unknown[] };
}
