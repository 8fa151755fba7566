/** A quick pick would draw $(name) as an icon. */
export function plain(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** A notification would draw [label](command:…) as a link. */
export function unlinked(text: string): string {
  return text.replaceAll("](", "] (");
}
