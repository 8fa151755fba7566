import type { PathRule } from "../runtime";

export const CLAUDE_RULE: PathRule = {
  key: "paths",
  fileFor: (slug, paths) => ({ path: `.claude/rules/${slug}.md`, keys: { paths } }),
};

export const COPILOT_RULE: PathRule = {
  key: "applyTo",
  fileFor: (slug, globs) => ({
    path: `.github/instructions/${slug}.instructions.md`,
    keys: { applyTo: globs.join(",") },
  }),
};

export const CURSOR_RULE: PathRule = {
  key: "globs",
  fileFor: (slug, globs) => ({
    path: `.cursor/rules/${slug}.mdc`,
    keys: { globs: globs.join(","), alwaysApply: false },
  }),
};

/** Gemini CLI reads a folder's own file once a tool touches that folder. */
export const GEMINI_RULE: PathRule = {
  fileFor(_, [glob, another]) {
    const folder = /^([^*]+)\/\*\*$/.exec(glob!)?.[1];
    return folder && !another ? { path: `${folder}/GEMINI.md` } : undefined;
  },
};
