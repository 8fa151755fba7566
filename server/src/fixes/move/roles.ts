import type { Section } from "../../documents/markdown/sections";
import { remembered } from "../../remembered";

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

const words = (alternatives: string): RegExp => new RegExp(`\\b(?:${alternatives})\\b`, "i");

const RULES = words(
  "rules?|constraints|guardrails?|safety|must|never|always|critical|important|mandatory|stop|laws?|contract|" +
    "principles|guidelines|requirements|boundaries|red flags|checklist|do not|don'ts?",
);
const ADVICE = words("best practices|conventions|pitfalls|gotchas|mistakes|anti-?patterns");
const FAILURES = words(
  "troubleshoot\\w*|faq|(?:common|known) (?:errors|issues|problems)|(?:error|failure) (?:codes|messages|handling)",
);
const FIRST_THINGS = words(
  "overview|introduction|purpose|when (?:not )?to use|quick ?start|prerequisites|goals?|role|objectives?|scope",
);
const PROCEDURE = words(
  "workflow|process|procedure|steps|loop|setup|instructions|how to (?:use|run)|approach|execution|inputs",
);
const MATTER = words(
  "references?|appendix|glossary|api|schemas?|cheat ?sheet|catalog(?:ue)?|tables?|options|flags|parameters|" +
    "commands|patterns?|advanced|mappings?|shapes|changelog|resources|further reading|background",
);

/** The first that matches a heading names its role. */
const SIGNS: [Role, RegExp][] = [
  ["workflow", /^\P{L}*(?:step|phase|stage)\s+\w{0,2}\d/iu],
  ["example", words("examples?|samples?|case stud(?:y|ies)|recipes|cookbook|scenarios")],
  [
    "template",
    words("templates?(?! (?!structure)\\w)|boilerplate|skeletons?|(?:output|report) (?:format|structure)s?"),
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
  if (!parent || parent === "opening") return own ?? (!parent && /^\d+[.)]\s/.test(title) ? "workflow" : "topic");
  if (own === "opening") return parent === "topic" ? "workflow" : parent;
  return own && (MAY_OVERRIDE[parent]?.includes(own) ?? true) ? own : parent;
}
