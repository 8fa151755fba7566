import { isDeepStrictEqual } from "node:util";

/** A function of one key whose result is kept until something that it read changes. */
export interface Computation<Context, Value> {
  compute(context: Context, key: string): Value;
  /** Where a new result equals the old one, whatever read it is not computed again. */
  same?(a: Value, b: Value): boolean;
}

/** Plain data from the outside world. */
export function input<Value>(read: (key: string) => Value): Computation<unknown, Value> {
  return { compute: (_, key) => read(key), same: isDeepStrictEqual };
}

/** Of a computation's results, that of one key, or of every key that passes a test. */
export type Selection<Context> = [Computation<Context, unknown>, string | ((key: string) => boolean)];

type Outcome = { value: unknown } | { error: unknown };

interface Trial {
  stale: Set<Cell>;
  /** Those, and all that read them. */
  suspects: Set<Cell>;
  outcomes: Map<object, Map<string, Outcome>>;
}

interface Cell {
  computation: Computation<unknown, unknown>;
  key: string;
  outcome?: Outcome;
  stale: boolean;
  /** Each once: a cell is added here when this one joins its `readers`. */
  reads: Cell[];
  readers: Set<Cell>;
  /** Those of `reads` that may have changed. */
  suspects?: Set<Cell>;
}

/** Remembers results and what each one read, so that an edit costs the same in a workspace of any size. */
export class Memo<Context> {
  private readonly tables = new Map<object, Map<string, Cell>>();
  private running?: Cell;
  private trial?: Trial;

  constructor(private readonly context: Context) {}

  get<Value>(computation: Computation<Context, Value>, key: string): Value {
    if (this.trial) return valueOf(this.tried(this.trial, computation, key)) as Value;
    const table = this.tableOf(computation);
    let cell = table.get(key);
    if (!cell) table.set(key, (cell = newCell(computation, key)));
    this.refresh(cell);
    if (this.running && !cell.readers.has(this.running)) {
      this.running.reads.push(cell);
      cell.readers.add(this.running);
    }
    return valueOf(cell.outcome!) as Value;
  }

  /**
   * Answers a question as if the `changed` results had been invalidated, and keeps nothing of it. It starts from what is
   * remembered, so it costs what that edit would.
   */
  supposing<Answer>(changed: readonly Selection<Context>[], ask: () => Answer): Answer {
    if (this.running ?? this.trial) throw new Error("A trial cannot start inside a query or another trial");
    const stale = new Set(changed.flatMap((each) => this.cellsOf(...each)));
    const suspects = new Set(stale);
    for (const cell of suspects) for (const reader of cell.readers) suspects.add(reader);
    this.trial = { stale, suspects, outcomes: new Map() };
    try {
      return ask();
    } finally {
      this.trial = undefined;
    }
  }

  has(computation: Computation<Context, unknown>, key: string): boolean {
    return this.tableOf(computation).has(key);
  }

  /** Marks results that depend on the outside world. */
  invalidate(...selection: Selection<Context>): void {
    for (const cell of this.cellsOf(...selection)) {
      cell.stale = true;
      warnReaders(cell);
    }
  }

  /** Forgets what was asked about a key, and all that only those answers read. */
  release(key: string): void {
    for (const table of this.tables.values()) {
      const cell = table.get(key);
      if (cell) this.forgetIfUnread(cell);
    }
  }

  private refresh(cell: Cell): void {
    if (cell.suspects) for (const suspect of cell.suspects) if (!cell.stale) this.refresh(suspect);
    cell.suspects = undefined;
    if (!cell.stale) return;

    const formerReads = cell.reads;
    for (const read of formerReads) read.readers.delete(cell);
    cell.reads = [];
    const [outer, before] = [this.running, cell.outcome];
    this.running = cell;
    cell.outcome = this.computed(cell.computation, cell.key, before);
    this.running = outer;
    // An array that has grown has room for 16 more, which would be a fifth of the memo.
    cell.reads = cell.reads.slice();
    cell.stale = false;
    if (cell.outcome !== before) for (const reader of cell.readers) reader.stale = true;
    for (const read of formerReads) this.forgetIfUnread(read);
  }

  private tried(trial: Trial, computation: Cell["computation"], key: string): Outcome {
    const cell = this.tableOf(computation).get(key);
    const isCurrent = cell !== undefined && !cell.stale && !cell.suspects && !trial.stale.has(cell);
    if (isCurrent && !trial.suspects.has(cell)) return cell.outcome!;
    const outcomes = trial.outcomes.get(computation) ?? new Map<string, Outcome>();
    trial.outcomes.set(computation, outcomes);
    if (!outcomes.has(key)) {
      const stands =
        isCurrent && cell.reads.every((read) => this.tried(trial, read.computation, read.key) === read.outcome);
      outcomes.set(key, stands ? cell.outcome! : this.computed(computation, key, cell?.outcome));
    }
    return outcomes.get(key)!;
  }

  /** `before` itself, where the result is the same. */
  private computed(computation: Cell["computation"], key: string, before?: Outcome): Outcome {
    try {
      const value = computation.compute(this.context, key);
      const isSame = before && "value" in before && (before.value === value || computation.same?.(before.value, value));
      return isSame ? before : { value };
    } catch (error) {
      return { error };
    }
  }

  private cellsOf(...[computation, which]: Selection<Context>): Cell[] {
    const table = this.tableOf(computation);
    return typeof which === "string"
      ? [table.get(which) ?? []].flat()
      : [...table.values()].filter(({ key }) => which(key));
  }

  /** Otherwise every half-typed path would be remembered for ever. */
  private forgetIfUnread(cell: Cell): void {
    const table = this.tableOf(cell.computation);
    if (cell.readers.size > 0 || table.get(cell.key) !== cell) return;
    table.delete(cell.key);
    for (const read of cell.reads) {
      read.readers.delete(cell);
      this.forgetIfUnread(read);
    }
  }

  private tableOf(computation: object): Map<string, Cell> {
    let table = this.tables.get(computation);
    if (!table) this.tables.set(computation, (table = new Map<string, Cell>()));
    return table;
  }
}

/** Every field is there from the start, so that all cells have one shape and `get` stays quick. */
function newCell(computation: Cell["computation"], key: string): Cell {
  return { computation, key, outcome: undefined, suspects: undefined, stale: true, reads: [], readers: new Set() };
}

function valueOf(outcome: Outcome): unknown {
  if ("error" in outcome) throw outcome.error;
  return outcome.value;
}

function warnReaders(cell: Cell): void {
  for (const reader of cell.readers) {
    const warned = reader.suspects !== undefined;
    (reader.suspects ??= new Set()).add(cell);
    if (!warned) warnReaders(reader);
  }
}
