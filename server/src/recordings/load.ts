import { quantity } from "../../../shared/src/format";
import { isObject } from "../../../shared/src/objects";
import { causeOf, InputError } from "../errors";
import { Pace, type Control } from "../pace";
import type { ConversationBuilder } from "./builder";
import { NO_RESPONSE, type Conversation } from "./conversation";
import type { LogReader, MessageList } from "./format";
import { LIST_FORMATS, LOG_FORMATS } from "./formats";
import { exportedSession, isInDatabase } from "./formats/opencode/database";
import { readRecords } from "./json/readRecords";
import { asText, valueAt, type JsonObject } from "./json/values";
import { MAX_MESSAGES, PAST_LIMIT } from "./limits";
import { itemsIn, listIn } from "./lists";
import { Neighbours } from "./neighbours";
import { ensureMostlyKnown } from "./resemblance";

export interface LoadOptions extends Control {
  /** How reports and errors name the file. */
  name?: string;
  neighbours?: Neighbours;
}

/** A file that could not be replayed. */
export class RecordingError extends InputError {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }
}

/** Reads a file's conversations: at least one, each with at least one call. The format is told from the content. */
export async function loadConversations(file: string, options: LoadOptions = {}): Promise<Conversation[]> {
  const name = options.name ?? file;
  try {
    const collector = new Collector(name);
    const take = (record: unknown): Promise<void> | undefined => {
      const wasOpen = collector.log;
      collector.add(record);
      return wasOpen ? undefined : collector.log?.readCompanions?.(file, options.neighbours ?? new Neighbours());
    };
    if (isInDatabase(file)) collector.add(exportedSession(file));
    const warnings = isInDatabase(file) ? [] : await readRecords(file, take, new Pace(options));
    const conversations = collector.finish();
    conversations[0]!.warnings.unshift(...warnings);
    return conversations;
  } catch (error) {
    options.signal?.throwIfAborted();
    throw new RecordingError(name, causeOf(error));
  }
}

/** As `loadConversations`, for records that are already parsed. */
export function conversationsIn(records: readonly unknown[], name: string): Conversation[] {
  const collector = new Collector(name);
  for (const record of records) collector.add(record);
  return collector.finish();
}

/** Sorts a file's records into a log, lists that are each a conversation, and messages that together make one. */
class Collector {
  log?: LogReader;
  private readonly loose: JsonObject[] = [];
  private readonly found: { conversation: Omit<Conversation, "number">; checkpoint?: string }[] = [];
  /** A LangGraph checkpoint that another continues: that one repeats its history. */
  private readonly continued = new Set<string | undefined>();

  constructor(private readonly name: string) {}

  add(record: unknown): void {
    if (Array.isArray(record)) {
      const items = itemsIn(record) ?? [];
      const isLog = this.log || items.some((item) => LOG_FORMATS.some((format) => format.detect(item)));
      if (isLog || !this.addList({ items, holder: {}, response: {} })) for (const item of record) this.add(item);
      return;
    }
    if (!isObject(record)) return;
    this.log ??= LOG_FORMATS.find((format) => format.detect(record))?.open();
    if (this.log) {
      // The records that came before the one that showed the format belong to the log too.
      if (this.loose.length > 0) for (const earlier of this.loose.splice(0)) this.log.add(earlier);
      return this.log.add(record);
    }
    const list = listIn(record);
    if (list && this.addList(list, record)) return;
    if (this.loose.push(record) > MAX_MESSAGES) throw new InputError(PAST_LIMIT.messages);
  }

  finish(): Conversation[] {
    const strays = this.found.length > 0 ? this.loose.length : 0;
    if (this.log) for (const builder of this.log.finish()) this.keep(builder);
    else if (this.found.length === 0) this.addList({ items: this.loose, holder: {}, response: {} });
    if (this.found.length === 0) {
      const names = [...LOG_FORMATS, ...LIST_FORMATS].map(({ name }) => name).sort();
      throw new InputError(`it is not a recording in a known format (${names.join(", ")})`);
    }
    const conversations = this.found
      .filter(
        ({ conversation, checkpoint }) =>
          conversation.calls.length > 0 && !(checkpoint && this.continued.has(checkpoint)),
      )
      .map(({ conversation }, index) => ({ ...conversation, number: index + 1 }));
    if (conversations.length === 0) throw new InputError(NO_RESPONSE);
    if (strays > 0) conversations[0]!.warnings.push(`Skipped ${quantity(strays, "record")} that held no conversation.`);
    return conversations;
  }

  private addList(list: MessageList, record: JsonObject = {}): boolean {
    const format = LIST_FORMATS.find((candidate) => candidate.detect(list));
    if (!format) return false;
    const builder = format.read(list);
    ensureMostlyKnown(format.name, builder.unknownTypes, list.items.length);
    this.keep(builder, checkpointId(record.checkpoint ?? record.config));
    this.continued.add(checkpointId(record.parent_checkpoint ?? record.parent_config));
    return true;
  }

  private keep(builder: ConversationBuilder, checkpoint?: string): void {
    this.found.push({ conversation: builder.build(this.name), checkpoint });
  }
}

function checkpointId(reference: unknown): string | undefined {
  return asText(valueAt(reference, "checkpoint_id") ?? valueAt(reference, "configurable", "checkpoint_id"));
}
