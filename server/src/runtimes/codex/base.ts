import measured from "../bases/codex.json";
import { setting } from "../kit/settings";
import { MAIN_PROMPT, type BaseRules, type MeasuredBases, type Site } from "../runtime";
import { listsDescriptions, MODEL, promptFileOf, switchedOff } from "./settings";

const hasPermissions = ({ settings }: Site): boolean => settings.include_permissions_instructions !== false;
const hasEnvironment = ({ settings }: Site): boolean => settings.include_environment_context !== false;
const hasBundled = (site: Site): boolean => setting(site, "skills.bundled.enabled") !== false;

export const base: BaseRules = {
  measured: measured as MeasuredBases,
  // It has one prompt for all the models that it does not know.
  modelLike: (model) => (/^gpt-5\.6/.test(model) ? "gpt-5.6-sol" : /^gpt-[6-9]/.test(model) ? MODEL : "gpt-5.4"),
  essential:
    /^(?:exec|wait$|shell|write_stdin|apply_patch|tool_search|message_user|request_user_input|send_message_to_user)/,
  alsoUsedAs: {
    collaboration: [
      "spawn_agent",
      "send_message",
      "followup_task",
      "wait_agent",
      "interrupt_agent",
      "list_agents",
      "list_agent_models",
      "multi_agent_v1",
    ],
    clock: ["sleep"],
  },
  sections: {
    [MAIN_PROMPT]: { isSent: (site) => !promptFileOf(site) },
    Permissions: { isSent: hasPermissions, hiddenBy: switchedOff("include_permissions_instructions") },
    "How to ask for approval": { isSent: (site) => hasPermissions(site) && site.settings.approval_policy !== "never" },
    "The sandbox's folders": {
      isSent: (site) => hasEnvironment(site) && (site.settings.sandbox_mode ?? "workspace-write") === "workspace-write",
    },
    Environment: { isSent: hasEnvironment, hiddenBy: switchedOff("include_environment_context") },
    "Heading of the skills": { isSent: (_, lists) => lists("skill") },
    "Descriptions of its own skills": {
      isSent: (site, lists) => lists("skill") && hasBundled(site) && listsDescriptions(site),
    },
  },
  shareOf: ({ kind, isExtra }, site) => Number(kind === "skill" ? hasBundled(site) : !isExtra),
};
