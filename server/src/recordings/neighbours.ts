import fs from "node:fs";
import { isObject } from "../../../shared/src/objects";
import { InputError, causeOf } from "../errors";
import { Pace } from "../pace";
import { canonicalPath } from "../files/paths";
import { readLines } from "./json/lines";
import { readRecords } from "./json/readRecords";
import { parseContainer } from "./json/scan";
import { asObject, type JsonObject } from "./json/values";

/** The files around a recording, for a runtime that spreads one session over several. */
export class Neighbours {
  /** `consult` hears of each file and folder before it is read. The files of one batch share `listings`. */
  constructor(
    private readonly listings = new Map<string, Promise<string[]>>(),
    private readonly consult?: (path: string) => void,
  ) {}

  /** At any depth. None, if there is no such folder. */
  under(folder: string): Promise<string[]> {
    this.consult?.(folder);
    if (!this.listings.has(folder)) this.listings.set(folder, pathsUnder(folder));
    return this.listings.get(folder)!;
  }

  /** Empty, if the file cannot be read. */
  firstRecord(file: string): JsonObject {
    this.consult?.(file);
    try {
      for (const { text } of readLines(file)) if (text.trim()) return asObject(parseContainer(text.trim()));
    } catch {
      // The reader then says which file it lacks.
    }
    return {};
  }

  async read(file: string, take: (record: JsonObject) => void): Promise<void> {
    this.consult?.(file);
    try {
      await readRecords(file, (record) => void (isObject(record) && take(record)), new Pace());
    } catch (error) {
      throw new InputError(`part of it is in ${file}, and ${causeOf(error)}`);
    }
  }
}

export async function pathsUnder(folder: string): Promise<string[]> {
  // Most sessions have no such folder, and a failed listing costs more than a look.
  const names = fs.existsSync(folder) ? await fs.promises.readdir(folder, { recursive: true }).catch(() => []) : [];
  return names.sort().map((name) => canonicalPath(`${folder}/${name}`));
}
