// What the tool definitions have in common.

import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";

export const label = z.string().min(1).max(80);
export const READ_ONLY = { readOnlyHint: true };

export function reply(value: object): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}
