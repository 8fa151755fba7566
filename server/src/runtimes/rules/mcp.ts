import type { ServerOffer, ServerTool } from "../../documents/captureFile";
import type { Cut, Framing, Site, Tokens, Values } from "./site";

/** Where a runtime's MCP servers are configured, and what it sends for them. */
export interface McpRules {
  /** From the project's root. Later ones beat earlier ones. */
  files: string[];
  /** It reads only the first of them that exists. */
  readsOneFile?: boolean;
  /** Under the home folder. */
  userFiles: string[];
  /** The key that holds the servers, by name. */
  key: string;
  /** A file without that key holds the servers themselves. */
  mayLackKey?: boolean;
  /** Where an entry is not in the usual form. */
  launch?(entry: Values): Launch | undefined;
  /** Besides the environment, where an entry's values come from: its `envFile`, `{file:PATH}`, the nearest of these files. */
  fills?: { envFile?: true; fileReferences?: true; variableFiles?: string[] };
  /** Further servers, which a file of the user's has for this project alone. They beat all others. */
  personal?(site: Site): { file: string; entries: unknown } | undefined;
  /** Why it cannot start the server. Completes "… does not start: …". */
  failure?(server: ConfiguredServer, site: Site): string | undefined;
  isOff?(server: ConfiguredServer, site: Site): boolean;
  send(server: OfferingServer, site: Site): SentServer;
  /** Sent once for them all. `servers` is never empty. */
  framing?(servers: OfferingServer[], site: Site): (Framing | false)[];
}

export interface ConfiguredServer {
  name: string;
  /** As it is written. */
  entry: Values;
}

export type OfferingServer = ConfiguredServer & ServerOffer;

/** How a server is started or reached. In any value, `${NAME}` or `${NAME:-default}` stands for a variable. */
export type Launch =
  | { command: string[]; env: Record<string, string>; cwd?: string }
  | { url: string; headers: Record<string, string>; isSse?: boolean };

export interface SentServer {
  /** With what is sent around them. */
  instructions?: string;
  tools: SentTool[];
  /** What every call holds in place of the tools that are deferred. */
  mention?: Omit<Framing, "name">;
  /** The cut of its instructions. */
  cut?: Cut;
  /** What else is not sent whole. Each completes "It cuts …". */
  cuts?: string[];
}

export interface SentTool {
  tool: ServerTool;
  /** As the model knows it. */
  name: string;
  load: "always" | "deferred";
  json: object;
  /** The cut of its description. */
  cut?: Cut;
  /** What the runtime adds to each, in its own words. */
  fixed?: Tokens;
}
