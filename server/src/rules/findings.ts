import { promptUsersOf } from "../inventory/agents/codeAgents";
import { importersOf, namesOf } from "../inventory/instructions/instructions";
import { declarersOf } from "../inventory/skills/references";
import { registrarsOf } from "../inventory/agents/tools";
import { unlessUnreadable } from "../errors";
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
import type { Comparison, Finding, Place, Report, Rule } from "./rule";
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
    if (!rule.check || file.settings.rules[rule.id] === "off") continue;
    unlessUnreadable(
      () => Array.from(rule.check!(file), (report) => findings.push(...asConfigured(workspace, path, rule, report))),
      (cause) => findings.push(...asConfigured(workspace, path, unreadableFile, notMeasured(path, cause, "error"))),
    );
  }
  return findings;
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
  const importers = importersOf(workspace, path).map(({ item }) => item.source.path);
  const checked = [
    ...namesOf(workspace, path),
    ...declarersOf(workspace, path),
    ...registrarsOf(workspace, path),
    ...promptUsersOf(workspace, path),
    ...importers,
  ];
  const isHere = ({ source }: Place): boolean => workspace.realPath(source.path) === workspace.realPath(path);
  return findingsOf(workspace, checked).flatMap((finding) => {
    const { echo, source, span, message } = finding;
    if (isHere(finding)) return [finding];
    return echoes && echo && isHere(echo)
      ? [{ ...finding, ...echo, fix: undefined, echo: { source, span, message } }]
      : [];
  });
}
