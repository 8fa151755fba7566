import type { Difference } from "../../../shared/src/verify";
import type { Statement } from "../documents/markdown/statements";
import { forbids, hedges, isOrder, startsProhibitions } from "../documents/orders";
import type { Home } from "./homes";
import { hasOtherNumber, isTurnedRound, nearestAmong, takesIn, type Candidate } from "./likeness";

/** A statement in its file. */
export interface Placed {
  statement: Statement;
  home: Home;
}

/** What became of a statement, for one runtime. */
export interface Verdict extends Placed, Pick<Difference, "fate" | "fails" | "why"> {
  /** What stands for it now. */
  heir?: Placed & Candidate;
}

type Heir = NonNullable<Verdict["heir"]>;

interface Present {
  standing: Home[];
  /** Asked for only if something has changed. */
  later(): Home[];
  /** Whether its file lacked it before. */
  isNew(placed: Placed): boolean;
}

/** For each statement that was sent on every call, and that no longer is word for word. */
export function verdictsOn(before: readonly Home[], present: Present): Verdict[] {
  const heirsIn = (homes: readonly Home[]): Heir[] =>
    placedIn(homes).map((placed) => ({ ...placed, isNew: present.isNew(placed) }));
  const standing = heirsIn(present.standing);
  const [kept, earlier] = [byKey(standing), placedIn(before)];
  const senses = new Set(standing.map(({ statement }) => senseOf(statement)));
  const changed = earlier.filter(({ statement }) => !senses.has(senseOf(statement)));
  if (changed.length === 0) return [];

  // A line that many files have went where its neighbours did.
  const keys = new Set(changed.map(({ statement }) => statement.key));
  const shares = present
    .later()
    .map((home) => ({ home, share: home.statements.filter(({ key }) => keys.has(key)).length }));
  const later = heirsIn(shares.sort((a, b) => b.share - a.share).map(({ home }) => home));
  const [moved, safelyMoved] = [byKey(later), byKey(later.filter(({ home }) => home.keepsOrders))];
  const earlierKeys = new Set(earlier.map(({ statement }) => statement.key));
  const isRewritten = ({ statement, isNew }: Heir): boolean => isNew && !earlierKeys.has(statement.key);
  const nearestLoaded = nearestAmong(
    standing.map((heir) => ({ ...heir, isNew: !earlierKeys.has(heir.statement.key) })),
  );
  const nearestLater = nearestAmong(later.filter(isRewritten));

  return changed.map((placed): Verdict => {
    const { statement, home } = placed;
    const orders = !home.isDescription && isOrder(statement);
    const { key } = statement;
    const near = kept.has(key) ? undefined : nearestLoaded(statement);
    // A copy behind a link is no home for an order, unless nothing that loads has all its words.
    const safe = orders
      ? (safelyMoved.get(key) ?? (near && takesIn(near.statement, statement) ? near : undefined))
      : undefined;
    const heir = kept.get(key) ?? safe ?? moved.get(key) ?? near ?? nearestLater(statement);
    return { ...placed, heir, ...judged(statement, orders, heir) };
  });
}

function judged(old: Statement, orders: boolean, heir?: Heir): Pick<Verdict, "fate" | "fails" | "why"> {
  const lost = (why: string): ReturnType<typeof judged> => ({ fate: "lost", fails: true, why });
  if (!heir) return orders ? lost("an order with no counterpart") : { fate: "removed", fails: false };
  const { statement: now, home } = heir;
  if (orders || isOrder(now)) {
    if (now.key === old.key && isForbidden(now) !== isForbidden(old))
      return lost(`it ${isForbidden(old) ? "has left" : "has joined"} a list of what not to do`);
    if (isTurnedRound(old, now) && !isForbidden(old) && !isForbidden(now)) return lost("an order turned round");
  }
  if (orders && hasOtherNumber(old, now)) return lost("an order with another number");
  if (orders && hedges(now.text) && !hedges(old.text)) return lost("an order made optional");
  if (!home.loads) return { fate: "reworded", fails: false };
  if (orders && !home.keepsOrders) return { fate: "deferred", fails: true, why: `an order that loads ${home.loads}` };
  return { fate: now.key === old.key || !home.keepsOrders ? "deferred" : "reworded", fails: false };
}

/** An item under "Do not:" means the opposite anywhere else. */
function isForbidden({ text, isListed, leadIn }: Statement): boolean {
  return isListed === true && leadIn !== undefined && startsProhibitions(leadIn) && !forbids(text);
}

function senseOf(statement: Statement): string {
  return `${isForbidden(statement) ? "-" : "+"}${statement.key}`;
}

function placedIn(homes: readonly Home[]): Placed[] {
  return homes.flatMap((home) => home.statements.map((statement) => ({ statement, home })));
}

/** The first of each. */
function byKey(heirs: readonly Heir[]): Map<string, Heir> {
  return new Map(heirs.toReversed().map((heir) => [heir.statement.key, heir]));
}
