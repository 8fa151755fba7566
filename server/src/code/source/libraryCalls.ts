import { getOrMake } from "../../../../shared/src/collections";
import type { Evaluator } from "./evaluator";
import type { CallSite, Definition, Expression, Program } from "./program";
import { calledName, contains, lookUp, writtenKey } from "./program";
import { lastNameOf, originsOf, type CallValue, type Environment } from "./values";

/** One run of a call in the source, and the calls into a library that it comes to. */
export interface Sighting {
  site: CallSite;
  run: Environment;
  reached: LibraryCall[];
}

export interface LibraryCall {
  call: CallValue;
  /** Where it is made inside a function of the user's: the same call as that function has it, with no caller. */
  standalone?: CallValue;
}

/** Only calls with such a name or keyword are followed into other files. */
const MAY_LEAD_ON = /tool|agent|server|mcp|regist|instruction|prompt|invoke/i;

/** Finds calls of a library's functions and classes: direct, through a subclass, or through one function of the user's. */
export class LibraryCalls {
  private readonly wanted = new Map<Program, CallSite[]>();

  constructor(
    private readonly evaluator: Evaluator,
    /** A first sieve, by the last name of what is called. */
    private readonly isWanted: (name: string) => boolean,
  ) {}

  in(program: Program): Sighting[] {
    return program.calls
      .filter((site) => this.isWorthFollowing(site))
      .flatMap((site) =>
        this.evaluator.runsOf(site.scope).map((run) => ({ site, run, reached: this.reachedFrom(site, run, program) })),
      );
  }

  /** The wanted calls in the body of the function that is called. Only those at its top see the arguments. */
  inside(outer: CallValue): LibraryCall[] {
    const { callee } = outer;
    if (callee.kind !== "function") return [];
    const { evaluator } = this;
    const run = evaluator.runOf(callee, outer);
    return this.wantedIn(callee.definition).map((site) => {
      const standalone = evaluator.callAt(site.call, evaluator.environmentOf(site.scope));
      const call = site.scope === run.scope ? evaluator.callAt(site.call, run) : standalone;
      return { call: { ...call, origins: [...originsOf(outer), ...originsOf(call)] }, standalone };
    });
  }

  /** Arguments may lead into many files, so they are worked out only once the callee is known to matter. */
  private reachedFrom(site: CallSite, run: Environment, program: Program): LibraryCall[] {
    const { evaluator } = this;
    const { callee: written, args, keywords, start } = site.call;
    const callee = evaluator.evaluate(written, run);
    if (callee.kind === "function") {
      const passesOn = args.length + keywords.length > 0 && this.wantedIn(callee.definition).length > 0;
      return passesOn ? this.inside(evaluator.callAt(site.call, run)) : [];
    }
    const around = callsSuper(site) && program.classes.findLast(({ span }) => contains(span, start));
    const subclass = around ? evaluator.classOf(around) : callee.kind === "index" ? callee.object : callee;
    const target = subclass.kind === "class" ? evaluator.libraryBaseOf(subclass) : callee;
    if (!target || !this.isWanted(lastNameOf(target) ?? "")) return [];
    const call = { ...evaluator.callAt(site.call, run), callee: target };
    return [{ call: around ? { ...call, origins: originsOf(subclass) } : call }];
  }

  private isWorthFollowing(site: CallSite): boolean {
    const [{ callee, keywords }, { scope }] = [site.call, site];
    const name = calledName(callee, scope);
    const names = [name, ...keywords.map((keyword) => writtenKey(keyword) ?? "")];
    if (this.isWanted(name) || callsSuper(site) || names.some((each) => MAY_LEAD_ON.test(each))) return true;
    const local = callee.kind === "name" ? lookUp(callee.name, callee.start, scope) : undefined;
    if (local?.value.kind !== "function") return local?.value.kind === "class";
    return this.wantedIn(local.value.definition).length > 0;
  }

  private wantedIn({ scope, span }: Definition): CallSite[] {
    const program = this.evaluator.programOf(scope.source);
    const sites = getOrMake(this.wanted, program, () =>
      program.calls.filter((site) => this.isWanted(calledName(site.call.callee, site.scope))),
    );
    return sites.filter(({ call }) => contains(span, call.start));
  }
}

/** `super().__init__(…)`, or `super(…)` in a constructor. */
function callsSuper({ call: { callee }, holder }: CallSite): boolean {
  const isSuper = (called: Expression): boolean => called.kind === "name" && called.name === "super";
  if (callee.kind !== "member") return isSuper(callee) && holder?.name === "constructor";
  return callee.name === "__init__" && callee.object.kind === "call" && isSuper(callee.object.callee);
}
