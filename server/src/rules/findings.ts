import { unlessUnreadable } from "../errors";
import { checkersOf } from "../inventory/measures/fileItems";
import { idOfMeasure, type Measure, type Place } from "../inventory/measures/measure";
import { caveatOf } from "../inventory/readers/runtimeUse";
import { settingsFor } from "../project/settings";
import { query, type Workspace } from "../project/workspace";
import { contextGrowth } from "./contextGrowth";
import { duplicateContext } from "./duplicateContext";
import { invalidFrontmatter } from "./invalidFrontmatter";
import { missingReference } from "./missingReference";
import { missingToolHelp } from "./missingToolHelp";
import { neverLoaded } from "./neverLoaded";
import { oversizedDescription } from "./oversizedDescription";
import { oversizedDocstring } from "./oversizedDocstring";
import { oversizedInstructions } from "./oversizedInstructions";
import { oversizedListing } from "./oversizedListing";
import { oversizedOverhead } from "./oversizedOverhead";
import { oversizedReference } from "./oversizedReference";
import { oversizedSkillBody } from "./oversizedSkillBody";
import { oversizedTool } from "./oversizedTool";
import type { CheckedFile, Comparison, Finding, Report, Rule } from "./rule";
import { staleReference } from "./staleReference";
import { truncatedContent } from "./truncatedContent";
import { truncatedDescription } from "./truncatedDescription";
import { unknownContextMode } from "./unknownContextMode";
import { notMeasured, unreadableFile } from "./unreadableFile";

export const RULES: readonly Rule[] = [
  oversizedSkillBody,
  oversizedReference,
  oversizedDocstring,
  oversizedTool,
  oversizedDescription,
  oversizedOverhead,
  oversizedListing,
  oversizedInstructions,
  missingReference,
  staleReference,
  neverLoaded,
  truncatedContent,
  duplicateContext,
  contextGrowth,
  unknownContextMode,
  invalidFrontmatter,
  truncatedDescription,
  missingToolHelp,
  unreadableFile,
];

/** What checking one file finds. A file that defeats a parser is a finding too. */
export const findingsFrom = query((workspace, path): Finding[] => {
  const file = { workspace, path, settings: settingsFor(workspace, path) };
  const findings: Finding[] = [];
  for (const rule of RULES) {
    if (file.settings.rules[rule.id] === "off") continue;
    unlessUnreadable(
      () => reportsOf(rule, file).forEach((report) => findings.push(...asConfigured(workspace, path, rule, report))),
      (cause) => findings.push(...asConfigured(workspace, path, unreadableFile, notMeasured(path, cause, "error"))),
    );
  }
  return findings;
});

function reportsOf(rule: Rule, file: CheckedFile): Report[] {
  const over = (rule.measures?.(file.workspace, file.path) ?? []).filter(({ isOver }) => isOver);
  const excesses = over.map((measure): Report => {
    const [{ source, span }, said] = [measure.place(), rule.explain!(measure, file)];
    const message = said.message + (measure.cut ? caveatOf(measure.cut.cap) : "");
    return { source, span, subject: idOfMeasure(measure), owner: measure.account, excess: measure, ...said, message };
  });
  return [...excesses, ...(rule.check?.(file) ?? [])];
}

/** The measures that the rules hold a file to. Those of a rule that is off are left out. */
export const enforcedMeasures = query((workspace, path): Measure[] => {
  const { rules } = settingsFor(workspace, path);
  return RULES.flatMap((rule) => (rules[rule.id] === "off" ? [] : (rule.measures?.(workspace, path) ?? [])));
});

/** What the rules about change find. */
export function findingsSince(comparison: Comparison): Finding[] {
  return RULES.flatMap((rule) =>
    [...(rule.compare?.(comparison) ?? [])].flatMap((report) =>
      asConfigured(comparison.workspace, report.source.path, rule, report),
    ),
  );
}

function asConfigured(workspace: Workspace, checkedPath: string, { id }: Rule, report: Report): Finding[] {
  const severity = settingsFor(workspace, checkedPath).rules[id] ?? report.severity;
  return severity === "off" ? [] : [{ ...report, severity, rule: id, checkedPath }];
}

export function findingsOf(workspace: Workspace, paths: readonly string[]): Finding[] {
  return inOrder(paths.flatMap((path) => findingsFrom(workspace, path)));
}

/** Each once, by file and then by position. */
export function inOrder(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ source, span, message }: Finding): string => `${source.path}:${span.start}:${message}`;
  return [...new Map(findings.map((each) => [keyOf(each), each])).values()].sort((a, b) =>
    a.source.path === b.source.path ? a.span.start - b.span.start : a.source.path < b.source.path ? -1 : 1,
  );
}

/** All that sits in one file, whichever file's check finds it. With `echoes`, also what is about it and sits elsewhere. */
export function findingsOn(workspace: Workspace, path: string, echoes = true): Finding[] {
  const isHere = ({ source }: Place): boolean => workspace.isSameFile(source.path, path);
  return findingsOf(workspace, checkersOf(workspace, path)).flatMap((finding) => {
    const { echo, source, span, message } = finding;
    if (isHere(finding)) return [finding];
    return echoes && echo && isHere(echo)
      ? [{ ...finding, ...echo, fix: undefined, echo: { source, span, message } }]
      : [];
  });
}
