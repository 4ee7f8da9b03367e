// Tools for the recipe book.

import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { bitterness, hopAdvice, kettleTurns, originalGravity } from "./formulas.js";
import { READ_ONLY, label, reply } from "./protocol.js";
import { ingredients, recipes } from "./store.js";
import { parseLitres, round } from "./units.js";

const additionSchema = z.object({
  ingredientId: z.string().describe("An id from list_inventory"),
  grams: z.number().int().min(1).max(2_000_000),
  stage: z.enum(["mash", "boil", "whirlpool", "fermenter"]),
  minutes: z.number().int().min(0).max(180).optional().describe("Time in the boil; an hour if left out"),
});

export function registerRecipeTools(server: McpServer): void {
  server.registerTool("create_recipe", {
    description: "Add a recipe. Given a target bitterness, the reply also advises on the hops.",
    inputSchema: {
      name: label,
      litres: z.number().int().min(20).max(4000).describe("The size of one batch"),
      targetIbu: z.number().min(0).max(120).optional(),
      additions: z.array(additionSchema).min(1).max(30),
    },
  }, (draft) => {
    draft.additions.forEach((addition) => ingredients.require(addition.ingredientId));
    const advice = hopAdvice(draft);
    return reply({ ...recipes.add(draft), advice });
  });

  server.registerTool("get_recipe", {
    description: "Show a recipe with its expected gravity and bitterness, and optionally a brew sheet for a volume.",
    inputSchema: {
      recipeId: z.string(),
      scaleTo: label.optional().describe('A volume with its unit, such as "500 l" or "10 hl"'),
    },
    annotations: READ_ONLY,
  }, ({ recipeId, scaleTo }) => {
    const recipe = recipes.require(recipeId);
    const summary = { ...recipe, originalGravity: originalGravity(recipe), ibu: bitterness(recipe) };
    if (scaleTo === undefined) return reply(summary);
    const litres = parseLitres(scaleTo);
    const weighOut = recipe.additions.map((addition) => ({
      ingredient: ingredients.require(addition.ingredientId).name,
      grams: round((addition.grams * litres) / recipe.litres, 1),
    }));
    return reply({ ...summary, brewSheet: { litres, kettleTurns: kettleTurns(litres), weighOut } });
  });
}
