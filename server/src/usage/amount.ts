import type { Cost } from "../../../shared/src/usage";

/** A sum of dollars. What a model with no price took is `NaN`, and makes the sum a lower bound. */
export class Amount {
  constructor(
    private priced = 0,
    private unpriced = 0,
  ) {}

  static of(dollars: number): Amount {
    return new Amount().add(dollars);
  }

  add(dollars: number): this {
    if (Number.isNaN(dollars)) this.unpriced++;
    else this.priced += dollars;
    return this;
  }

  addTimes(other: Amount, factor: number): void {
    this.priced += other.priced * factor;
    this.unpriced += other.unpriced;
  }

  /** What has been added since `earlier` was copied from it. */
  since(earlier = new Amount()): Amount {
    return new Amount(this.priced - earlier.priced, this.unpriced - earlier.unpriced);
  }

  get cost(): Cost {
    return { dollars: this.unpriced > 0 ? null : this.priced, priced_dollars: this.priced };
  }
}
