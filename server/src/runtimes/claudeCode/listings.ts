import { sumOf } from "../../../../shared/src/collections";
import { textIn, type Card } from "../../documents/card";
import { builtInsOf, type SentPart } from "../kit/base";
import { escapeXml } from "../kit/lines";
import { setting } from "../kit/settings";
import { described, markdownFiles, pathName, skillFolders } from "../kit/shelves";
import { isRefusal } from "../runtime";
import type { Description, Layout, Limit, ListingEntry, ListingRules, Refusal, Site } from "../runtime";
import { base } from "./base";
import { isScoped } from "./instructions";
import { hiding, isOlder, overrideOf, toolsIn } from "./settings";

const STAND_IN_CHARS = 100;
/** Of its own skills, those whose descriptions give way to the project's. */
const LISTED_LAST = ["init", "security-review"];

const inSkillFolders = skillFolders({ depth: 1, entersSkills: true, entersDotFolders: true });

export const listings: ListingRules[] = [
  {
    shelves: [
      {
        kind: "skill",
        folders: [".claude/skills"],
        prefersUsers: true,
        tolerates: "lax",
        finds: (place, site) =>
          place.steps.join() === "SKILL.md" && !site.plugin
            ? { cause: "a SKILL.md must be in a folder of its own, inside the skills folder" }
            : inSkillFolders(place, site),
        describe(card, site) {
          if (card.stem === "claude-api" && !site.plugin && site.settings.disableBundledSkills !== true) {
            return { cause: "it keeps its own skill of that name" };
          }
          const alias = textIn(card.fields.name);
          const isShown = alias && alias !== card.stem && !/\s/.test(alias);
          const entry = invocable(card, site, card.stem, "Skill");
          return entry && { ...entry, suffix: isShown ? ` (${qualified(alias, site)})` : undefined };
        },
        limits: () => ["skill_compacted_chars"],
      },
      {
        kind: "command",
        folders: [".claude/commands"],
        prefersUsers: true,
        tolerates: "lax",
        finds: markdownFiles,
        describe: (card, site, place) => invocable(card, site, pathName(place, ":") || card.stem, "Custom command"),
        limits: () => ["skill_compacted_chars"],
      },
    ],
    line: ({ name, suffix = "", description }) =>
      description ? `- ${name}${suffix}: ${escapeXml(description, /[<>]/g)}\n` : `- ${name}\n`,
    lay: layListing,
  },
  {
    shelves: [
      { kind: "subagent", folders: [".claude/agents"], tolerates: "lax", finds: markdownFiles, describe: subagent },
    ],
    line: ({ name, description, suffix }) => `- ${name}: ${description}${suffix}\n`,
  },
];

function qualified(name: string, { plugin }: Site): string {
  return plugin ? `${plugin}:${name}` : name;
}

/** A skill or a command. With no description that can be read, the body's first line stands in. */
function invocable({ fields, opening }: Card, site: Site, ownName: string, fallback: string): Description | undefined {
  const name = qualified(ownName, site);
  if (textIn(fields["disable-model-invocation"]) === "true") return undefined;
  const [first = ""] = opening.split("\n", 1);
  const line = first.replace(/^#+\s+/, "").trim();
  const standIn = line.length > STAND_IN_CHARS ? `${line.slice(0, STAND_IN_CHARS - 3)}...` : line || fallback;
  const parts = [textIn(fields.description)?.trim() || standIn, textIn(fields.when_to_use)?.trim()];
  const whole = parts.filter(Boolean).join(" - ");
  const description = overrideOf(site, name) === "name-only" ? "" : whole.replace(/\s*\n\s*/g, " ");
  return { name, description, load: isScoped(fields) ? "on_activation" : "always" };
}

function subagent(card: Card, site: Site): Description | Refusal {
  const entry = described(card, { name: !site.plugin });
  if (isRefusal(entry)) return entry;
  const [allowed, denied] = [toolsIn(card.fields.tools), toolsIn(card.fields.disallowedTools)];
  const tools =
    allowed.length > 0 && !allowed.includes("*")
      ? allowed.filter((tool) => !denied.includes(tool)).join(", ")
      : `All tools${denied.length > 0 ? ` except ${denied.join(", ")}` : ""}`;
  return {
    name: qualified(entry.name, site),
    description: entry.description.replaceAll("\\n", "\n"),
    suffix: ` (Tools: ${tools})`,
  };
}

/** Every name stays. In order, each description that still fits is kept. */
function layListing(entries: ListingEntry[], lines: string[], site: Site): Layout {
  const budget = listingBudget(site);
  // The last line has no line break.
  const builtIn = builtInChars(entries, site) - 1;
  const size = builtIn + sumOf(lines, ({ length }) => length);
  if (!budget || size <= budget.value) return {};
  const names = entries.map(({ name }) => `- ${name}\n`);
  let room = budget.value - builtIn - sumOf(names, ({ length }) => length);
  const kept = lines.map((line, index) => {
    const extra = line.length - names[index]!.length;
    if (extra > room) return names[index]!;
    room -= extra;
    return line;
  });
  const bare = kept.filter((line, index) => line !== lines[index]).length;
  const outcome = `it silently sends only the name of ${bare} of them`;
  return { lines: kept, overflow: { size, budget, unit: "chars", outcome } };
}

function listingBudget(site: Site): Limit | undefined {
  const share = site.limit("listing_window_percent");
  const [window, charsPerToken] = isOlder(site.model!) ? [200_000, 4] : [1_000_000, 3];
  const set = Number(setting(site, "env.SLASH_COMMAND_TOOL_CHAR_BUDGET"));
  if (!share) return undefined;
  return { ...share, value: set || Math.floor((Math.max(window, site.window) * charsPerToken * share.value) / 100) };
}

/** What its own skills take of the listing, whatever else is in it. */
function builtInChars(entries: readonly ListingEntry[], site: Site): number {
  const own = builtInsOf({ base, hiding }, site, entries).filter(({ part }) => part.kind === "skill");
  const charsOf = ({ part: { name, chars }, share }: SentPart): number =>
    LISTED_LAST.includes(name) ? `- ${name}\n`.length : share * chars!;
  return Math.round(sumOf(own, charsOf));
}
