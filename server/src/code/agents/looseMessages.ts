import type { Span } from "../../text/sourceText";
import type { CodeAgent, Prompt } from "../agent";
import type { Evaluator } from "../source/evaluator";
import { contains, spanOf, type Entry, type Program } from "../source/program";
import { readPrompt, SYSTEM_ROLE } from "./prompt";

/** The system messages with some known text that are part of no agent's prompt, since their way to the model is too long. */
export function looseMessagesIn(
  program: Program,
  evaluator: Evaluator,
  agents: CodeAgent[],
): { span: Span; prompt: Prompt }[] {
  const isSent = ({ text, source, span }: Prompt): boolean =>
    agents.some(
      ({ prompt }) =>
        prompt && (prompt.text.includes(text) || (prompt.source === source && contains(prompt.span, span.start))),
    );
  return program.records
    .filter(({ record }) => record.entries.some(isSystemRole))
    .flatMap(({ record, scope }) => {
      const message = evaluator.evaluate(record, evaluator.environmentOf(scope));
      const { prompt } = readPrompt([["content", message]], {}, evaluator);
      return prompt && !isSent(prompt) ? { span: spanOf(record), prompt } : [];
    });
}

function isSystemRole({ key, value }: Entry): boolean {
  return (
    key?.kind === "string" &&
    key.literal.text === "role" &&
    value.kind === "string" &&
    SYSTEM_ROLE.test(value.literal.text)
  );
}
