import type { Evaluator } from "./evaluator";
import { calledName, contains, lookUp, type CallSite, type Expression, type Program } from "./program";
import { originsOf, type CallValue, type Environment } from "./values";

/** One run of a call in the source, and the calls into a library that it comes to. */
export interface Sighting {
  site: CallSite;
  written: CallValue;
  reached: LibraryCall[];
}

export interface LibraryCall {
  call: CallValue;
  /** Where it is made inside a function of the user's: the same call as that function has it, with no caller. */
  standalone?: CallValue;
}

/** Only calls with such a name or keyword are followed into other files. */
const MAY_LEAD_ON = /tool|agent|server|mcp|regist|instruction|prompt/i;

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
      .flatMap((site) => this.evaluator.runsOf(site.scope).map((run) => this.sight(site, run, program)));
  }

  /** The wanted calls in the body of the function that is called. Only those at its top see the arguments. */
  inside(outer: CallValue): LibraryCall[] {
    const { callee } = outer;
    if (callee.kind !== "function") return [];
    const { evaluator } = this;
    const { scope, span } = callee.definition;
    const sites = this.wantedIn(evaluator.programOf(scope.source)).filter(({ call }) => contains(span, call.start));
    const run = evaluator.runOf(callee, outer);
    return sites.map((site) => {
      const standalone = evaluator.callAt(site.call, evaluator.environmentOf(site.scope));
      const call = site.scope === scope ? evaluator.callAt(site.call, run) : standalone;
      return { call: { ...call, origins: [...originsOf(outer), ...originsOf(call)] }, standalone };
    });
  }

  private sight(site: CallSite, run: Environment, program: Program): Sighting {
    const { evaluator } = this;
    const written = evaluator.callAt(site.call, run);
    const { callee, args, keywords } = written;
    if (callee.kind === "function") {
      return { site, written, reached: args.length + keywords.entries.size > 0 ? this.inside(written) : [] };
    }
    const around = callsSuper(site) && program.classes.findLast(({ span }) => contains(span, site.call.start));
    const subclass = around ? evaluator.classOf(around) : callee.kind === "index" ? callee.object : callee;
    if (subclass.kind !== "class") return { site, written, reached: [{ call: written }] };
    const base = evaluator.libraryBaseOf(subclass);
    const origins = around ? originsOf(subclass) : written.origins;
    return { site, written, reached: base ? [{ call: { ...written, callee: base, origins } }] : [] };
  }

  private isWorthFollowing(site: CallSite): boolean {
    const [{ callee, keywords }, { scope }] = [site.call, site];
    const name = calledName(callee, scope);
    const names = [name, ...keywords.map(({ key }) => (key?.kind === "string" ? key.literal.text : ""))];
    if (this.isWanted(name) || callsSuper(site) || names.some((each) => MAY_LEAD_ON.test(each))) return true;
    const local = callee.kind === "name" ? lookUp(callee.name, callee.start, scope) : undefined;
    if (local?.value.kind !== "function") return local?.value.kind === "class";
    const { span } = local.value.definition;
    return this.wantedIn(this.evaluator.programOf(scope.source)).some(({ call }) => contains(span, call.start));
  }

  private wantedIn(program: Program): CallSite[] {
    const sites =
      this.wanted.get(program) ??
      program.calls.filter(({ call, scope }) => this.isWanted(calledName(call.callee, scope)));
    this.wanted.set(program, sites);
    return sites;
  }
}

/** `super().__init__(…)`, or `super(…)` in a constructor. */
function callsSuper({ call: { callee }, holder }: CallSite): boolean {
  const isSuper = (called: Expression): boolean => called.kind === "name" && called.name === "super";
  if (callee.kind !== "member") return isSuper(callee) && holder?.name === "constructor";
  return callee.name === "__init__" && callee.object.kind === "call" && isSuper(callee.object.callee);
}
