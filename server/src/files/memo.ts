/** A function of one key whose result is kept until something that it read changes. */
export interface Computation<Context, Value> {
  compute(context: Context, key: string): Value;
  /** Where a new result equals the old one, whatever read it is not computed again. */
  same?(a: Value, b: Value): boolean;
}

interface Cell {
  computation: Computation<unknown, unknown>;
  key: string;
  outcome?: { value: unknown } | { error: unknown };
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

  constructor(private readonly context: Context) {}

  get<Value>(computation: Computation<Context, Value>, key: string): Value {
    const table = this.tableOf(computation);
    let cell = table.get(key);
    if (!cell) table.set(key, (cell = newCell(computation, key)));
    this.refresh(cell);
    if (this.running && !cell.readers.has(this.running)) {
      this.running.reads.push(cell);
      cell.readers.add(this.running);
    }
    if ("error" in cell.outcome!) throw cell.outcome.error;
    return cell.outcome!.value as Value;
  }

  /** Marks results that depend on the outside world: one key, or every key that passes a test. */
  invalidate(computation: Computation<Context, unknown>, which: string | ((key: string) => boolean)): void {
    const table = this.tableOf(computation);
    const cells = typeof which === "string" ? [table.get(which)] : [...table.values()].filter(({ key }) => which(key));
    for (const cell of cells) {
      if (!cell) continue;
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
    try {
      const value = cell.computation.compute(this.context, cell.key);
      const unchanged =
        before && "value" in before && (before.value === value || cell.computation.same?.(before.value, value));
      if (!unchanged) cell.outcome = { value };
    } catch (error) {
      cell.outcome = { error };
    }
    this.running = outer;
    cell.stale = false;
    if (cell.outcome !== before) for (const reader of cell.readers) reader.stale = true;
    for (const read of formerReads) this.forgetIfUnread(read);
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

function warnReaders(cell: Cell): void {
  for (const reader of cell.readers) {
    const warned = reader.suspects !== undefined;
    (reader.suspects ??= new Set()).add(cell);
    if (!warned) warnReaders(reader);
  }
}
