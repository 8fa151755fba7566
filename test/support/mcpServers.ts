// Programs for a capture to start. They are built on the real SDKs, which they find through a link to our own.
import fs from "node:fs";
import path from "node:path";
import { packageFile } from "../../server/src/packageFiles";
import { scratchFolder } from "./scratch";

export function projectWithPackages(files: Record<string, string>): string {
  const project = scratchFolder(files);
  fs.symlinkSync(packageFile("node_modules"), path.join(project, "node_modules"), "junction");
  return project;
}

export interface Offer {
  instructions?: string;
  resources?: boolean;
  tools: { name: string; description?: string; inputSchema: object; _meta?: object }[];
}

/** The source of a stdio server that lists its tools in pages. */
export function pagedServer(offer: Offer, size = 2): string {
  return `
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ListResourcesRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
const { instructions, resources, tools } = ${JSON.stringify(offer)};
const capabilities = { tools: {}, ...(resources && { resources: {} }) };
const server = new Server({ name: "paged", version: "1.0.0" }, { capabilities, instructions });
server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const start = Number(params?.cursor ?? 0);
  const end = start + ${size};
  return { tools: tools.slice(start, end), nextCursor: end < tools.length ? String(end) : undefined };
});
if (resources) server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [{ uri: "memo://a", name: "a" }] }));
await server.connect(new StdioServerTransport());
`;
}
