// An MCP server for a small brewery, from the malt store to the customer's cellar.

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { registerBatchTools } from "./batches.js";
import { enableBugs } from "./bugs.js";
import { registerInventoryTools, stockHouseIngredients } from "./inventory.js";
import { registerRecipeTools } from "./recipes.js";
import { registerSalesTools } from "./sales.js";
import { registerTankTools } from "./tanks.js";

enableBugs(process.argv.slice(2));
stockHouseIngredients();

const server = new McpServer({ name: "brewery", version: "1.0.0" });
registerInventoryTools(server);
registerRecipeTools(server);
registerTankTools(server);
registerBatchTools(server);
registerSalesTools(server);

await server.connect(new StdioServerTransport());
