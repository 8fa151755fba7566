import measured from "../bases/claude-code.json";
import { MAIN_PROMPT, type BaseRules, type MeasuredBases, type MeasuredPart, type Site } from "../runtime";
import { hiding, isOlder, mainAgentOf, MODEL, offers, outputStyleOf, overrideOf, searchesTools } from "./settings";

const WORKFLOW_SKILL = "workflow-authoring";

const hasOwnPrompt = (site: Site): boolean => !mainAgentOf(site);
const hasGit = ({ settings }: Site): boolean => settings.includeGitInstructions !== false;
const isStyle = (name: string) => (site: Site) => site.settings.outputStyle === name && !outputStyleOf(site);

export const base: BaseRules = {
  measured: measured as MeasuredBases,
  modelLike(model) {
    if (isOlder(model) || /opus-4-7|sonnet-5(?!-\d\b)/.test(model)) return "claude-sonnet-4-5";
    const family = /sonnet|haiku|fable/.exec(model)?.[0];
    return (family && Object.keys(measured.models).find((each) => each.includes(family))) ?? MODEL;
  },
  essential: /^(?:Bash|PowerShell|Read|Edit|Write|Glob|Grep|Skill|ToolSearch|AskUserQuestion)$/,
  alsoUsedAs: {
    Agent: ["Task"],
    // A call that names no subagent gets this one.
    "general-purpose": ["Agent", "Task"],
    ScheduleWakeup: ["loop"],
    ReportFindings: ["code-review"],
    [WORKFLOW_SKILL]: ["Workflow"],
  },
  sections: {
    [MAIN_PROMPT]: { isSent: hasOwnPrompt },
    "Coding guidance": {
      within: MAIN_PROMPT,
      isSent(site) {
        const style = outputStyleOf(site);
        return hasOwnPrompt(site) && (!style || style.fields["keep-coding-instructions"] === true);
      },
    },
    "Memory guidance": {
      within: MAIN_PROMPT,
      isSent: (site) => hasOwnPrompt(site) && site.settings.autoMemoryEnabled !== false,
      hiddenBy: { path: ["autoMemoryEnabled"], value: false },
    },
    "Git guidance": {
      within: "Bash",
      isSent: (site) => hasGit(site) && offers(site, "Bash"),
      hiddenBy: { path: ["includeGitInstructions"], value: false },
    },
    "Git status": { isSent: (site) => hasGit(site) && hasOwnPrompt(site) },
    "Explanatory style": { isSent: isStyle("Explanatory") },
    "Learning style": { isSent: isStyle("Learning") },
    // Where the model cannot load that skill, the tool carries its text.
    "Workflow's manual": {
      within: "Workflow",
      isSent: (site) =>
        offers(site, "Workflow") &&
        (site.settings.disableBundledSkills === true || hiding.isHidden("skill", WORKFLOW_SKILL, site)),
    },
  },
  shareOf(part, site) {
    const { kind, name, isExtra } = part;
    if (kind === "skill") return skillShare(part, site);
    if (name === "ToolSearch") return Number(searchesTools(site));
    if (name === "Glob" || name === "Grep") return Number(!offers(site, "Bash"));
    return Number(!isExtra || !searchesTools(site));
  },
};

function skillShare({ name, chars = 1 }: MeasuredPart, site: Site): number {
  if (site.settings.disableBundledSkills === true && name !== "plugin-authoring") return 0;
  if (name === WORKFLOW_SKILL && site.settings.disableWorkflows === true) return 0;
  const most = overrideOf(site, name) === "name-only" ? 0 : site.limit("listing_description_chars")?.value;
  return Math.min(1, (`- ${name}: `.length + (most ?? Infinity)) / chars);
}
