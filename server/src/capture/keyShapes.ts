// The only module that uses secretlint. It is bundled apart, so that nothing else waits for it to load.
import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

/** No comment in a prompt may switch the search off. */
const RULES = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => ({ id: rule.meta.id, rule }));

/** What has the shape of some service's key, or is a long jumble of digits and letters. */
export async function keysIn(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: "capture.txt", ext: ".txt", contentType: "text" },
    options: { config: { rules: RULES }, noPhysicFilePath: true },
  });
  const known = messages.flatMap(({ range, data }) => {
    const quoted = Object.values(data ?? {}).filter((value) => typeof value === "string" && content.includes(value));
    return quoted.length > 0 ? (quoted as string[]) : content.slice(...range);
  });
  const jumbles = (content.match(/[\w-]{20,}/g) ?? []).filter((word) =>
    word
      .split(/[_-]/)
      .some((run) => run.length >= (/[a-z]/.test(run) && /[A-Z]/.test(run) ? 16 : 32) && /(?:\d\D+){2}\d/.test(run)),
  );
  return [...known, ...jumbles];
}
