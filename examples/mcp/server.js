// The tools, and the command line: node server.js [--bug NAME]...
import { parseArgs } from "node:util";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

import { BUGS, plant, planted } from "./bugs.js";
import * as notebooks from "./notebooks.js";
import { countWords, wrap } from "./text.js";

const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { destructiveHint: false, openWorldHint: false };
const DESTROYS = { destructiveHint: true, idempotentHint: true, openWorldHint: false };

const handle = z.string().describe("The handle that open_notebook gave");
const count = z.int().min(0);
const prose = z.string().max(2000);
const tags = z.array(z.string().regex(/^[a-z][a-z0-9-]{0,15}$/)).max(4);
const priority = z.enum(["low", "normal", "high"]);

const server = new McpServer({ name: "notebooks", version: "1.0.0" });

function plain(text) {
  return { content: [{ type: "text", text }] };
}

function structured(value) {
  return { ...plain(JSON.stringify(value)), structuredContent: value };
}

// Anything but a clear yes is a no.
async function confirm(message, signal) {
  const requestedSchema = {
    type: "object",
    properties: { confirm: { type: "boolean" } },
    required: ["confirm"],
  };
  const question = server.server.elicitInput({ message, requestedSchema }, { signal });
  if (planted("failed-question")) question.then(({ action }) => console.error(`answer: ${action}`));
  const answer = await question.catch(() => null);
  return answer?.action === "accept" && answer.content?.confirm === true;
}

server.registerTool(
  "open_notebook",
  {
    description: "Opens an empty notebook, and says what its handle is.",
    inputSchema: { title: z.string().min(1).max(40) },
    annotations: ADDS,
  },
  ({ title }) => plain(`Opened the notebook ${notebooks.open(title)} for you.`),
);

server.registerTool(
  "add_note",
  {
    description: "Adds a note to a notebook.",
    inputSchema: {
      notebook: handle,
      text: prose,
      tags: tags.default([]),
      priority: priority.default("normal"),
    },
    outputSchema: { notes: count },
    annotations: ADDS,
  },
  ({ notebook, ...note }) => structured({ notes: notebooks.add(notebook, note) }),
);

server.registerTool(
  "search_notes",
  {
    description: "Lists the notes that contain a text, in any case.",
    inputSchema: {
      notebook: handle,
      query: prose.default(""),
      limit: z.int().min(1).max(50).default(10),
    },
    outputSchema: { title: z.string(), notes: z.array(z.object({ text: prose, tags, priority })) },
    annotations: READS,
  },
  ({ notebook, query, limit }) => structured(notebooks.search(notebook, query, limit)),
);

server.registerTool(
  "clear_notebook",
  {
    description: "Deletes every note of a notebook, if the user confirms it.",
    inputSchema: { notebook: handle },
    outputSchema: { deleted: count },
    annotations: DESTROYS,
  },
  async ({ notebook }, { signal }) => {
    const agreed = await confirm(`Delete ${notebooks.count(notebook)} notes?`, signal);
    return structured({ deleted: agreed ? notebooks.clear(notebook) : 0 });
  },
);

server.registerTool(
  "close_notebook",
  {
    description: "Discards a notebook. Its handle never works again.",
    inputSchema: { notebook: handle },
    outputSchema: { discarded: count },
    annotations: DESTROYS,
  },
  ({ notebook }) => structured({ discarded: notebooks.close(notebook) }),
);

server.registerTool(
  "count_words",
  {
    description: "Counts the words of a text.",
    inputSchema: { text: prose },
    outputSchema: { words: count },
    annotations: READS,
  },
  ({ text }) => structured({ words: countWords(text) }),
);

server.registerTool(
  "wrap_text",
  {
    description: "Breaks a text into lines of at most a given width.",
    inputSchema: { text: prose, width: z.int().min(1).max(200).default(72) },
    outputSchema: { lines: z.array(z.string().min(1)) },
    annotations: READS,
  },
  ({ text, width }) => structured({ lines: wrap(text, width) }),
);

function readArguments() {
  const options = { bug: { type: "string", multiple: true }, "list-bugs": { type: "boolean" } };
  try {
    const { values } = parseArgs({ options });
    values.bug?.forEach(plant);
    return values;
  } catch (error) {
    console.error(`server.js: ${error.message}`);
    process.exit(2);
  }
}

if (readArguments()["list-bugs"]) {
  console.log(BUGS.join("\n"));
} else {
  // The timer of an unanswered question would otherwise keep the process alive.
  process.stdin.on("end", () => server.close());
  await server.connect(new StdioServerTransport());
}
