import { parse, type SyntaxNode } from "../source/parser";
import { contains, type Program } from "../source/program";
import { StatementReader } from "./statements";

const DECORATOR = /^[ \t]*(?=@[\w.])/gm;
const DEF = /^[ \t]*(?:async[ \t]+)?def[ \t]/m;
const DOCSTRING_BELOW = /\n[ \t]*[rRuU]?("""|''')/;
const LONGEST_HEADER = 4000;

/**
 * One open bracket or quote can make the parser lose every function below it. This reads each decorated function that
 * it lost once more, alone, as far as the end of its docstring.
 */
export function recoverDecoratedFunctions(program: Program, root: SyntaxNode): void {
  const { text } = program.source;
  const hasOpenString = [/"""/g, /'''/g].some((quotes) => (text.match(quotes)?.length ?? 0) % 2 === 1);
  const sound = program.functions.filter(({ docstring, isBroken }) => docstring && !isBroken);
  const soundStarts = new Set(sound.map(({ span }) => span.start));
  let readUntil = 0;
  for (const match of text.matchAll(DECORATOR)) {
    const start = match.index + match[0].length;
    if (start < readUntil || (!hasOpenString && isInString(root, start))) continue;
    const def = DEF.exec(text.slice(start, start + LONGEST_HEADER));
    if (!def) continue;
    readUntil = start + def.index;
    if (soundStarts.has(start)) continue;
    for (const { head, isRepaired } of headsOf(text, match.index, readUntil)) {
      const tree = parse("python", head, match.index);
      if (tree.hasError) continue;
      program.functions = program.functions.filter(
        ({ offset }) => offset < start || offset > readUntil + def[0].length,
      );
      const count = program.functions.length;
      new StatementReader(program).readStatement(tree.root);
      const recovered = program.functions[count];
      if (recovered) recovered.isBroken = isRepaired;
      break;
    }
  }
}

/** The text from `start` to the end of the docstring, as it is and with its signature closed. Offsets stay the same. */
function headsOf(text: string, start: number, def: number): { head: string; isRepaired: boolean }[] {
  const below = text.slice(def, def + LONGEST_HEADER).split(/\n[ \t]*(?:@|def |async def |class )/)[0]!;
  const opening = DOCSTRING_BELOW.exec(below);
  const closing = opening ? text.indexOf(opening[1]!, def + opening.index + opening[0].length) : -1;
  if (!opening || closing < 0) {
    const colon = /:[ \t]*(?:#.*)?\n/.exec(below);
    return colon ? [{ head: `${text.slice(start, def + colon.index)}: ...`, isRepaired: false }] : [];
  }
  const signature = text.slice(start, def + opening.index);
  const docstring = text.slice(def + opening.index, closing + 3);
  const repairs = [":", "):"].filter((repair) => docstring.slice(0, repair.length).trim() === "");
  return [
    { head: signature + docstring, isRepaired: false },
    ...repairs.map((repair) => ({ head: signature + repair + docstring.slice(repair.length), isRepaired: true })),
  ];
}

function isInString(node: SyntaxNode, offset: number): boolean {
  const child = node.children.find((each) => contains(each, offset));
  return node.type === "string" || (child !== undefined && isInString(child, offset));
}
