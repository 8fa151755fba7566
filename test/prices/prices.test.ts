import assert from "node:assert/strict";
import { calcPrice } from "@pydantic/genai-prices";
import fc from "fast-check";
import lock from "../../package-lock.json";
import { inputDollars, outputDollars, Prices } from "../../server/src/prices/prices";
import recent from "../../server/src/prices/recent.json";
import { listedWindow, PRICE_TABLE, tableWindow } from "../../server/src/prices/table";

const inputPrice = (model: string, { prices = new Prices(), tokens = 1000, date = "2026-10-01" } = {}): unknown => {
  const rates = prices.ratesOf({ model, time: Date.parse(date) }, tokens);
  return rates && Number((rates.input * 1e6).toFixed(4));
};

describe("prices", () => {
  it("gives the date of the table that is bundled", () => {
    assert.equal(PRICE_TABLE.version, lock.packages["node_modules/@pydantic/genai-prices"].version);
  });

  it("charges what the table's own library charges, whatever the tier and the cache", () => {
    const tokens = fc.integer({ min: 0, max: 150_000 });
    const models = fc.constantFrom("claude-sonnet-4-5", "claude-haiku-5-5", "gpt-6-astra", "gpt-4o", "gemini-2.5-pro");
    const prices = new Prices();
    fc.assert(
      fc.property(models, tokens, tokens, tokens, tokens, tokens, (model, plain, cacheRead, short, long, output) => {
        const cacheWriteHour = model.startsWith("claude") ? long : 0;
        const cacheWrite = short + cacheWriteHour;
        const usage = { input: plain + cacheRead + cacheWrite, cacheRead, cacheWrite, cacheWriteHour, output };
        const rates = prices.ratesOf({ model }, usage.input)!;
        const theirs = {
          input_tokens: usage.input,
          cache_read_tokens: cacheRead,
          cache_write_tokens: cacheWrite,
          cache_write_1h_tokens: cacheWriteHour,
          output_tokens: output,
        };
        const ours = inputDollars(usage, rates) + outputDollars(usage, rates);
        assert.ok(Math.abs(ours - calcPrice(theirs, model)!.total_price) < 1e-9);
      }),
      { seed: 1 },
    );
  });

  it("uses the price that held when the call was made", () => {
    const prices = new Prices();
    const at = (date: string): unknown => inputPrice("claude-opus-4-6", { prices, tokens: 300_000, date });
    assert.deepEqual([at("2026-03-01"), at("2026-04-01")], [10, 5]);
  });

  for (const [model, dollars] of Object.entries({
    "claude-sonnet-4-5-20250929": 3,
    "Claude-Sonnet-4-5[1m]": 3,
    "claude-opus-5-5[1m]": 4,
    "claude-sonnet-4-5@20250929": 3,
    "anthropic/claude-sonnet-4.5": 3,
    "openai:gpt-4o": 2.5,
    "gpt-4o-2024-08-06": 2.5,
    "global.anthropic.claude-sonnet-4-5-20250929-v1:0": 3,
    "us.anthropic.claude-sonnet-4-5-20250929-v1:0": 3.3,
    "gemini-2.5-pro-preview-05-06": 1.25,
    "models/gemini-2.5-pro": 1.25,
    "gemini-2.0-flash-001": 0.1,
    "litellm_proxy/claude-sonnet-4-20250514": 3,
    "claude-opus-5-6[1m]": 4,
    "openai/gpt-6.3-astra": 8,
    "gemini-3.1-pro-preview-customtools": 2,
    "deepseek/deepseek-r1-0528": 0.5,
    "claude-opus-4-6@default": 5,
    "global.anthropic.claude-opus-5-6": 4,
    "us.anthropic.claude-opus-5-6-v1:0": 4.4,
    "anthropic/claude-opus-5.6": 4,
    "projects/p/locations/global/publishers/anthropic/models/claude-opus-5-6@default": 4,
    "arn:aws:bedrock:us-east-1:0:inference-profile/us.anthropic.claude-sonnet-4-5-20250929-v1:0": 3.3,
  })) {
    it(`knows ${model}`, () => assert.equal(inputPrice(model), dollars));
  }

  for (const model of ["claude-opus-4-10", "claude-sonnet-4-5-turbo", "gemini-3.6-flash-lite", "gpt-4o-house", ""]) {
    it(`does not price "${model}" as a model with a similar name`, () => assert.equal(inputPrice(model), undefined));
  }

  it("knows the window of a model that is newer than the table", () => {
    const models = ["claude-opus-5-6", "gpt-6.3-astra", "gemini-3.1-pro-preview-customtools", "claude-opus-5-7"];
    assert.deepEqual(models.map(listedWindow), [1_000_000, 272_000, 1_048_576, undefined]);
    for (const [model, { window }] of Object.entries(recent.models))
      assert.equal(window, tableWindow(model) ?? window, model);
  });

  it("puts the configuration over the table, for every release of the model", () => {
    const prices = new Prices({ "Claude-Sonnet-4-5": { input: 1, output: 2 }, house: { input: 8, output: 40 } });
    assert.equal(inputPrice("claude-sonnet-4-5-20250929", { prices }), 1);
    assert.equal(inputPrice("house-large", { prices }), undefined);
    const rates = { input: 8e-6, cacheRead: 8e-6, cacheWrite: 8e-6, cacheWriteHour: 16e-6, output: 40e-6 };
    assert.deepEqual(prices.ratesOf({ model: "house" }, 1), rates);
  });
});
