import { isObject } from "../../../../shared/src/objects";
import type { Demand } from "../runtime";

export const TEXT: Demand = { words: "a string", holds: (value) => typeof value === "string" };
export const FLAG: Demand = { words: "true or false", holds: (value) => typeof value === "boolean" };
export const MAPPING: Demand = { words: "an object", holds: isObject };
export const LIST: Demand = { words: "a list", holds: Array.isArray };

export const TEXTS: Demand = {
  words: "a list of strings",
  holds: (value) => Array.isArray(value) && value.every(TEXT.holds),
};

export const FRACTION: Demand = {
  words: "a number above 0 and at most 1",
  holds: (value) => typeof value === "number" && value > 0 && value <= 1,
};

export function wholeFrom(least: number): Demand {
  return {
    words: `a whole number from ${least}`,
    holds: (value) => Number.isInteger(value) && (value as number) >= least,
  };
}

export function oneOf(...choices: string[]): Demand {
  return {
    words: `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`,
    holds: (value) => choices.some((choice) => choice === value),
  };
}
