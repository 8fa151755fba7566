import type { StepAddress } from "../../shared/src/planMessages";

/** One row of the budget view. Its figure comes first, so that a narrow sidebar cuts only its name. */
export interface Row {
  /** The same through edits, so that what the user has opened stays open. */
  id: string;
  label: string;
  description?: string;
  tooltip?: string;
  /** A stock icon's name. */
  icon: string;
  /** Lines count from 1. */
  opens?: { uri: string; line: number };
  runs?: { command: string; arguments?: unknown[] };
  /** The step that its buttons act on. */
  step?: StepAddress & { isApplied: boolean };
  isExpanded?: boolean;
  children?: () => Row[] | Promise<Row[]>;
}

/** A sentence, which the tooltip has in full. */
export function textRow(id: string, text: string, icon = "info"): Row {
  return { id, label: text, tooltip: text, icon };
}

export function lines(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join("\n");
}

/** About what the sidebar shows of a name at its default width. */
const MOST_CHARACTERS = 26;

/** Paths differ at their ends, which is where a sidebar cuts. So a long one loses its first folders. */
export function shortened(name: string): string {
  const shorter = name.length > MOST_CHARACTERS ? name.replace(/(?:…\/)?[^\s/…]+\/(?=\S)/, "…/") : name;
  return shorter === name ? name : shortened(shorter);
}
