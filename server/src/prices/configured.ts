import * as z from "zod";

const perMillion = z.number().min(0);

/** The configuration's `prices` key. */
export const configuredPrices = z.record(
  z.string().min(1),
  z.strictObject({
    input: perMillion.describe("Input that no cache holds."),
    output: perMillion.describe("Output, reasoning included."),
    cache_read: perMillion.optional().describe("Input read from the cache. Default: the input price."),
    cache_write: perMillion.optional().describe("Input written to the cache. Default: the input price."),
    cache_write_1h: perMillion
      .optional()
      .describe("Input written to a one-hour cache. Default: twice the input price."),
  }),
);

export type ConfiguredPrices = z.output<typeof configuredPrices>;
