import { setImmediate as nextTurn } from "node:timers/promises";
import { DiagnosticSeverity, type Diagnostic } from "vscode-languageserver";
import { appendTo } from "../../../shared/src/collections";
import type { Severity } from "../../../shared/src/rules";
import { dirname, packageFile, SourceText, type Span, type Workspace } from "../api/files";
import { findingsFrom, findingsOf, findingsOn, isDocumentPath, type Finding } from "../api/findings";
import { projectOf } from "../api/project";
import { configurationIn, problemsInSettings } from "../api/settingsFiles";
import { pathOf, rangeOf, uriOf } from "./locations";
import { configurationsInUse } from "./notices";
import type { Session } from "./session";

const DIAGNOSTIC_SOURCE = "context-budget";

/** Closed files and the editor's other views follow once typing pauses for this long. */
const PAUSE_MS = 250;
/** A pass over the workspace lets other work in this often. */
const SLICE_MS = 10;

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  hint: DiagnosticSeverity.Hint,
};

export function registerDiagnostics(session: Session): void {
  const publisher = new Publisher(session);
  session.changed.event(() => publisher.schedule());
}

class Publisher {
  /** What the editor has now, by URI, so that only changes are sent. */
  private readonly published = new Map<string, string>();
  private generation = 0;
  private pause?: NodeJS.Timeout;

  constructor(private readonly session: Session) {}

  schedule(): void {
    const generation = ++this.generation;
    const isCurrent = (): boolean => generation === this.generation;
    this.session.inBackground(this.publishOpenFiles(isCurrent));
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.session.inBackground(this.afterPause(isCurrent)), PAUSE_MS).unref();
  }

  private async publishOpenFiles(isCurrent: () => boolean): Promise<void> {
    const { session } = this;
    // Edits that are already waiting go first, so a burst of typing is checked once.
    await Promise.all([nextTurn(), session.configured]);
    for (const document of session.documents.all()) {
      const path = pathOf(document.uri);
      if (!isCurrent()) return;
      if (path === undefined) continue;
      const diagnostics = await session.workspace.settle(() => diagnosticsOn(session.workspace, path));
      if (isCurrent()) this.publish(document.uri, diagnostics, document.version);
    }
  }

  private async afterPause(isCurrent: () => boolean): Promise<void> {
    const { documents, display, workspace } = this.session;
    this.session.refreshViews();

    const files = display.diagnostics.scope === "workspace" ? projectOf(workspace).files : [];
    const findings = await this.findingsInSlices(files, isCurrent);
    if (!isCurrent()) return;
    const open = new Set(documents.keys().map(pathOf));
    const closed = new Map<string, Diagnostic[]>();
    for (const uri of this.published.keys()) if (!documents.get(uri)) closed.set(uri, []);
    for (const finding of findings.filter(({ source }) => !open.has(source.path))) {
      appendTo(closed, uriOf(finding.source.path), diagnosticOf(finding));
    }
    // A fault in a configuration would otherwise change every figure under it unseen.
    for (const { path } of configurationsInUse(this.session)) {
      const diagnostics = open.has(path) ? [] : diagnosticsOn(workspace, path);
      if (diagnostics.length > 0) closed.set(uriOf(path), diagnostics);
    }
    for (const [uri, diagnostics] of closed) this.publish(uri, diagnostics);
  }

  private async findingsInSlices(files: readonly string[], isCurrent: () => boolean): Promise<Finding[]> {
    const { workspace } = this.session;
    let sliceStart = performance.now();
    for (const path of files) {
      await workspace.settle(() => findingsFrom(workspace, path));
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await nextTurn();
      if (!isCurrent()) return [];
      sliceStart = performance.now();
    }
    return findingsOf(workspace, files);
  }

  /** An open file is answered once for each version, even if nothing changed, so that a client can wait for it. */
  private publish(uri: string, diagnostics: Diagnostic[], version?: number): void {
    const fingerprint = JSON.stringify([version, diagnostics]);
    if (this.published.get(uri) === fingerprint) return;
    if (version === undefined && diagnostics.length === 0) this.published.delete(uri);
    else this.published.set(uri, fingerprint);
    this.session.inBackground(this.session.connection.sendDiagnostics({ uri, version, diagnostics }));
  }
}

function diagnosticsOn(workspace: Workspace, path: string): Diagnostic[] {
  // The tab of a file that was deleted.
  if (!workspace.exists(path)) return [];
  const source = workspace.read(path) ?? new SourceText(path, "");
  const onSettings = (severity: Severity, message: string, span: Span): Diagnostic => ({
    range: rangeOf(source, span),
    message,
    severity: SEVERITIES[severity],
    source: DIAGNOSTIC_SOURCE,
    code: "invalid-settings",
  });
  const problems = problemsInSettings(workspace, source);
  if (problems) return problems.map(({ severity, message, span }) => onSettings(severity, message, span));

  const diagnostics = findingsOn(workspace, path).map(diagnosticOf);
  const refused = configurationIn(workspace, dirname(path))?.error;
  if (refused && (diagnostics.length > 0 || isDocumentPath(workspace, path))) {
    diagnostics.push(onSettings("error", `Part of the configuration is ignored. ${refused}`, source.lineSpan(0)));
  }
  return diagnostics;
}

export function diagnosticOf({ rule, severity, message, source, span, echo, related }: Finding): Diagnostic {
  const other = related ?? (echo && { ...echo, message: "The same finding, seen from this file" });
  return {
    // Underlining all of a long docstring or description would make it hard to read.
    range: rangeOf(source, source.firstLineOf(span)),
    message,
    severity: SEVERITIES[severity],
    source: DIAGNOSTIC_SOURCE,
    code: rule,
    codeDescription: { href: `${uriOf(packageFile("docs/rules.md"))}#${rule}` },
    relatedInformation: other && [
      { location: { uri: uriOf(other.source.path), range: rangeOf(other.source, other.span) }, message: other.message },
    ],
  };
}
