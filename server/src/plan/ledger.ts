// What was applied, so that it can be checked and taken back. It is one person's, and lies outside the project.
import { createHash } from "node:crypto";
import * as z from "zod";
import { asJson } from "../../../shared/src/format";
import { InputError } from "../errors";
import { childPath } from "../files/paths";
import type { Workspace } from "../project/workspace";
import { remembered } from "../remembered";
import type { SettingChange } from "../runtimes/rules/site";
import { saveChange } from "../saving/saveChange";
import { parseValues } from "../text/dataFiles";
import { SourceText } from "../text/sourceText";
import { changeTo } from "./settingEdits";

const schemaOf = remembered((zod: typeof z) => {
  const edit = zod.object({
    file: zod.string(),
    path: zod.array(zod.string()),
    value: zod.unknown().optional(),
    entry: zod.unknown().optional(),
    /** The value that it replaced. */
    before: zod.unknown().optional(),
    /** How many steps of its path led to an empty list or mapping of the user's, which stays. */
    keeps: zod.number(),
  });
  const entry = zod.object({
    id: zod.string(),
    title: zod.string(),
    at: zod.number(),
    runtime: zod.string().optional(),
    /** Off every call, by account. */
    tokens: zod.record(zod.string(), zod.number()),
    edits: zod.array(edit),
    /** For a change to text: the patch that takes it back. */
    reverse: zod.object({ file: zod.string(), patch: zod.string() }).optional(),
    created: zod.array(zod.object({ path: zod.string(), text: zod.string() })),
  });
  return zod.object({ version: zod.literal(1), applied: zod.array(entry) });
});

export type LedgerEntry = z.output<ReturnType<typeof schemaOf>>["applied"][number];

export class Ledger {
  readonly path: string;

  /** `folder` holds the ledgers of all the user's projects. */
  constructor(
    private readonly workspace: Workspace,
    folder: string,
    root: string,
  ) {
    const name = createHash("sha256").update(workspace.realPath(root)).digest("hex").slice(0, 16);
    this.path = childPath(folder, `${name}.json`);
  }

  /** The oldest first. */
  get entries(): LedgerEntry[] {
    // It is read even where it is absent, so that `save` starts from the same version and not from another run's.
    const [exists, source] = [this.workspace.exists(this.path), this.workspace.read(this.path)];
    // A run that was killed may have left it empty.
    if (source ? source.text === "" : !exists) return [];
    const read = source && schemaOf(z).safeParse(parseValues(source).values);
    if (read?.success) return read.data.applied;
    throw new InputError(
      `${this.path} is not a record of applied steps. Delete it to go on: your settings stay as they are.`,
    );
  }

  /** Fails if another run has changed it since it was read. */
  save(applied: LedgerEntry[]): Promise<void> {
    const after = new SourceText(this.path, asJson({ version: 1, applied }));
    return saveChange(this.workspace, changeTo(this.workspace, after, "Record the steps"), [this.path]);
  }
}

export function changeOfEdit({ path, value, entry }: LedgerEntry["edits"][number]): SettingChange {
  return entry === undefined ? { path, value } : { path, entry };
}
