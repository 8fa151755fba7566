import type { ConversationBuilder } from "./builder";
import type { JsonObject } from "./json/values";
import type { Neighbours } from "./neighbours";

/** A format that a program appends to, a record at a time. */
export interface LogFormat {
  name: string;
  /** Whether this record shows a file to be of this format. */
  detect(record: JsonObject): boolean;
  open(): LogReader;
  /** The paths of other JSON files that its runtime keeps among the recordings. */
  otherFiles?: RegExp;
  store?: Store;
}

/** Where a runtime keeps its sessions. */
export interface Store {
  /** The runtime's name. */
  title: string;
  /** Its folder in the home folder, and the environment variable that moves it. */
  folder: string;
  variable: string;
  /** The folders in there that hold sessions, or the database that does. */
  sessions: string[];
  /** Each of them has a folder for each working directory, which is named after it or holds it in `.project_root`. */
  byProject?: "name" | "marker";
}

export interface LogReader {
  /** Keeps no more of the record than a replay needs. */
  add(record: JsonObject): void;
  /** Reads the other files that belong to `file`. It is called once, after the record that showed the format. */
  readCompanions?(file: string, neighbours: Neighbours): Promise<void>;
  /** One for each conversation. */
  finish(): ConversationBuilder[];
}

/** A format that saves a conversation as one list. */
export interface ListFormat {
  name: string;
  detect(list: MessageList): boolean;
  read(list: MessageList): ConversationBuilder;
}

export interface MessageList {
  items: JsonObject[];
  /** The object that held the list, such as a request. */
  holder: JsonObject;
  /** The provider's answer to that request, if it was saved too. */
  response: JsonObject;
}
