import type { Section } from "../../documents/markdown/sections";
import { remembered } from "../../remembered";
import { wordsFor } from "../../documents/languages";
import { startsWithVerb } from "../../documents/orders";

/** What a section is for. It decides how readily the section moves, and when the model is told to read it. */
export type Role =
  "example" | "template" | "troubleshooting" | "reference" | "topic" | "workflow" | "rules" | "opening";

/** The harm in moving one line. A model needs the last three on every use of the skill. */
export const ROLE_WEIGHTS: Record<Role, number> = {
  example: 1,
  troubleshooting: 1.1,
  reference: 1.2,
  template: 1.3,
  topic: 3.5,
  workflow: 14,
  rules: 30,
  opening: 70,
};

/** Text in such a section is read on every use wherever it is, so moving it saves nothing. */
export function isNeededEveryTime(role: Role): boolean {
  return ["template", "workflow", "rules", "opening"].includes(role);
}

export const STEP = /^\P{L}*(?:step|phase|stage)\s+\w{0,2}\d/iu;
export const WHERE_THINGS_ARE =
  "(?:project|repo|repository|directory|folder|file|code|codebase|source|package) (?:structure|layout|map|tree)|" +
  "(?:key|core|main) (?:files|directories|components|modules|classes)";
export const RULES = wordsFor(
  "rules?|constraints|guardrails?|safety|must|never|always|critical|important|mandatory|stop|laws?|contract|" +
    "principles|guidelines|requirements|boundaries|red flags|checklists?|do not|don'ts?|excuses|rationali[sz]ations|approvals?|warnings?|forbidden|^\\W*before",
  "rules",
);
const ADVICE = wordsFor("best practices|conventions|pitfalls|gotchas|mistakes|anti-?patterns");
const FAILURES = wordsFor(
  "troubleshoot\\w*|faq|(?:common|known) (?:errors|issues|problems)|(?:error|failure) (?:codes|messages|handling)",
  "troubleshooting",
);
const FIRST_THINGS = wordsFor(
  "overview|introduction|purpose|when (?:not )?to use|quick ?start|prerequisites|goals?|role|objectives?|scope",
);
const PROCEDURE = wordsFor(
  "workflows?|process|procedure|steps|loop|setup|instructions|how to (?:use|run)|approach|execution|inputs",
  "workflow",
);
const MATTER = wordsFor(
  "references?|appendix|glossary|api|schemas?|cheat ?sheet|catalog(?:ue)?|tables?|options|flags|parameters|" +
    "commands|patterns?|advanced|architecture|mappings?|shapes|changelog|resources|further reading|background",
  "reference",
);

/** The first that matches a heading names its role. */
const SIGNS: [Role, RegExp][] = [
  ["workflow", STEP],
  [
    "example",
    wordsFor(
      "examples?|samples|(?<!the |a )sample|case stud(?:y|ies)|recipes|cookbook|scenarios|common (?:workflows|use cases)",
      "example",
    ),
  ],
  // A collection to choose from, where one template is filled in on every use.
  ["example", /^\P{L}*templates\P{L}*$/iu],
  [
    "template",
    wordsFor("templates?(?! (?!structure)\\w)|boilerplate|skeletons?|(?:output|report) (?:format|structure)s?"),
  ],
  ["rules", RULES],
  ["troubleshooting", FAILURES],
  ["opening", FIRST_THINGS],
  ["workflow", PROCEDURE],
  ["rules", ADVICE],
  ["reference", MATTER],
];

/** The roles that a subsection may take in place of its parent's. "Step 1" inside an example is still an example. */
const MAY_OVERRIDE: Partial<Record<Role, Role[]>> = {
  example: [],
  template: [],
  troubleshooting: ["example"],
  reference: ["example", "template", "troubleshooting", "rules"],
  workflow: ["example", "template", "troubleshooting", "reference", "rules"],
  rules: ["example", "template"],
};

export const roleOf: (section: Section) => Role = remembered(({ title, parent, isTop }: Section) =>
  isTop ? "opening" : roleUnder(title, parent!.isTop ? undefined : roleOf(parent!)),
);

/** `parent` is absent for a section that stands directly under the file's title. */
function roleUnder(title: string, parent: Role | undefined): Role {
  const own = SIGNS.find(([, sign]) => sign.test(title))?.[0];
  // "2. Get the API key" is a step, whatever it speaks of.
  if (own === "reference" && /^\d+[.)]\s/.test(title) && startsWithVerb(title)) return "workflow";
  if (!parent || parent === "opening") return own ?? (!parent && /^\d+[.)]\s/.test(title) ? "workflow" : "topic");
  if (own === "opening") return parent === "topic" ? "workflow" : parent;
  return own && (MAY_OVERRIDE[parent]?.includes(own) ?? true) ? own : parent;
}
