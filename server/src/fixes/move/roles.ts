/** What a section is for. It decides how readily the section moves, and when the model is told to read it. */
export type Role =
  "example" | "template" | "troubleshooting" | "reference" | "topic" | "workflow" | "rules" | "opening";

/** The harm in moving one line. A model needs the last three on every use of the skill. */
export const ROLE_WEIGHTS: Record<Role, number> = {
  example: 1,
  troubleshooting: 1.1,
  reference: 1.2,
  template: 1.3,
  topic: 2.2,
  workflow: 12,
  rules: 24,
  opening: 60,
};

const words = (alternatives: string): RegExp => new RegExp(`\\b(?:${alternatives})\\b`, "i");

/** The first that matches a heading names its role. */
const SIGNS: [Role, RegExp][] = [
  ["workflow", /^\P{L}*(?:step|phase|stage)\s+\w{0,2}\d/iu],
  ["example", words("examples?|samples?|demos?|walk-?throughs?|case stud(?:y|ies)|recipes|cookbook|scenarios")],
  ["template", words("templates?|boilerplate|skeletons?|scaffolds?|(?:output|report) (?:format|structure)s?")],
  [
    "rules",
    words(
      "rules?|constraints|guardrails?|safety|must|never|always|critical|important|mandatory|stop|laws?|contract|" +
        "principles|guidelines|requirements|boundaries|red flags|checklist|do not|don'ts?",
    ),
  ],
  [
    "troubleshooting",
    words("troubleshoot\\w*|faq|(?:common|known) (?:errors|issues|problems)|error (?:codes|messages)"),
  ],
  [
    "opening",
    words(
      "overview|introduction|purpose|when (?:not )?to use|quick ?start|prerequisites|goals?|role|objectives?|scope",
    ),
  ],
  ["workflow", words("workflow|process|procedure|steps|instructions|how to (?:use|run)|approach|execution|inputs")],
  ["rules", words("best practices|pitfalls|gotchas|mistakes|anti-?patterns")],
  [
    "reference",
    words(
      "references?|appendix|glossary|api|schemas?|cheat ?sheet|catalog(?:ue)?|tables?|options|flags|parameters|" +
        "commands|patterns?|advanced|mappings?|shapes|changelog|resources|further reading|background",
    ),
  ],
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

/** `parent` is absent for a section that stands directly under the file's title. */
export function roleOf(title: string, parent: Role | undefined): Role {
  const own = SIGNS.find(([, sign]) => sign.test(title))?.[0];
  if (!parent || parent === "opening") return own ?? (!parent && /^\d+[.)]\s/.test(title) ? "workflow" : "topic");
  if (own === "opening") return parent;
  return own && (MAY_OVERRIDE[parent]?.includes(own) ?? true) ? own : parent;
}
