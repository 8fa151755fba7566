export interface Benchmark {
  work: string;
  ratio: number;
  /** The most that the ratio may be. */
  target?: number;
  detail: string;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export function compared(work: string, [value, against]: [number, number], unit: string, target?: number): Benchmark {
  const shown = (each: number): string => `${each.toFixed(each < 100 ? 1 : 0)} ${unit}`;
  return { work, ratio: value / against, target, detail: `${shown(value)} against ${shown(against)}` };
}
