import { importersOf, namesOf } from "../inventory/instructions";
import { declarersOf } from "../inventory/references";
import { registrarsOf } from "../inventory/tools";
import { causeOf } from "../errors";
import { settingsFor } from "../workspace/settings";
import { query, type Workspace } from "../workspace/workspace";
import { invalidFrontmatter } from "./invalidFrontmatter";
import { missingReference } from "./missingReference";
import { missingToolHelp } from "./missingToolHelp";
import { oversizedDescription } from "./oversizedDescription";
import { oversizedDocstring } from "./oversizedDocstring";
import { oversizedInstructions } from "./oversizedInstructions";
import { oversizedListing } from "./oversizedListing";
import { oversizedOverhead } from "./oversizedOverhead";
import { oversizedReference } from "./oversizedReference";
import { oversizedSkillBody } from "./oversizedSkillBody";
import { oversizedTool } from "./oversizedTool";
import type { Finding, Place, Rule } from "./rule";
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
  unknownContextMode,
  invalidFrontmatter,
  truncatedDescription,
  missingToolHelp,
  unreadableFile,
];

/** What checking one file finds. It never throws: a file that defeats a parser is a finding too. */
export const findingsFrom = query((workspace, path): Finding[] => {
  const file = { workspace, path, settings: settingsFor(workspace, path) };
  return RULES.flatMap((rule): Finding[] => {
    const severity = file.settings.rules[rule.id];
    if (severity === "off") return [];
    try {
      return Array.from(rule.check(file), (report) => ({
        ...report,
        severity: severity ?? report.severity,
        rule: rule.id,
        checkedPath: path,
      }));
    } catch (error) {
      const configured = file.settings.rules["unreadable-file"] ?? "error";
      if (configured === "off") return [];
      return [{ ...notMeasured(path, causeOf(error), configured), rule: "unreadable-file", checkedPath: path }];
    }
  });
});

/** Each once, by file and then by position. */
export function findingsOf(workspace: Workspace, paths: readonly string[]): Finding[] {
  const keyOf = ({ source, span, message }: Finding): string => `${source.path}:${span.start}:${message}`;
  const distinct = new Map(paths.flatMap((path) => findingsFrom(workspace, path)).map((each) => [keyOf(each), each]));
  return [...distinct.values()].sort((a, b) =>
    a.source.path === b.source.path ? a.span.start - b.span.start : a.source.path < b.source.path ? -1 : 1,
  );
}

/** What an editor shows in one file: its own findings, and those of the files that load it. */
export function findingsOn(workspace: Workspace, path: string): Finding[] {
  const importers = importersOf(workspace, path).map(({ item }) => item.source.path);
  const checked = [
    ...namesOf(workspace, path),
    ...declarersOf(workspace, path),
    ...registrarsOf(workspace, path),
    ...importers,
  ];
  const isHere = ({ source }: Place): boolean => workspace.realPath(source.path) === workspace.realPath(path);
  return findingsOf(workspace, checked).flatMap((finding) => {
    const { echo, source, span, message } = finding;
    if (isHere(finding)) return [finding];
    return echo && isHere(echo) ? [{ ...finding, ...echo, fix: undefined, echo: { source, span, message } }] : [];
  });
}
