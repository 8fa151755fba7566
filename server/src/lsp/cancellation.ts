import type { CancellationToken } from "vscode-languageserver";

/** The protocol's cancellation, as the core hears of one. */
export function signalOf(token: CancellationToken): AbortSignal {
  if (token.isCancellationRequested) return AbortSignal.abort();
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort());
  return controller.signal;
}
