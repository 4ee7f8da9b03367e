// Tools for the tanks, and the rules for filling and emptying them.

import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { READ_ONLY, label, reply } from "./protocol.js";
import { type Batch, type Tank, batches, tanks } from "./store.js";

export function requireReadyTank(tankId: string, litres: number): Tank {
  const tank = tanks.require(tankId);
  if (tank.state !== "clean") throw new Error(`${tank.name} is ${tank.state}`);
  if (tank.litres < litres) throw new Error(`${tank.name} holds only ${tank.litres} litres`);
  return tank;
}

export function fill(tank: Tank, batch: Batch): void {
  tank.state = "full";
  tank.batchId = batch.id;
  batch.tankId = tank.id;
}

export function vacate(batch: Batch, state: "dirty" | "quarantined"): void {
  if (batch.tankId === undefined) return;
  const tank = tanks.require(batch.tankId);
  tank.state = state;
  tank.batchId = undefined;
  batch.tankId = undefined;
}

export function registerTankTools(server: McpServer): void {
  server.registerTool("add_tank", {
    description: "Install a tank. It starts out clean.",
    inputSchema: { name: label, litres: z.number().int().min(20).max(12_000) },
  }, ({ name, litres }) => reply(tanks.add({ name, litres, state: "clean" })));

  server.registerTool("clean_tank", {
    description: "Clean an empty tank so that it can be filled again. A quarantined tank needs steam.",
    inputSchema: { tankId: z.string(), method: z.enum(["caustic", "acid", "steam"]).default("caustic") },
  }, ({ tankId, method }) => {
    const tank = tanks.require(tankId);
    if (tank.state === "full") throw new Error(`${tank.name} still has beer in it`);
    if (tank.state === "quarantined" && method !== "steam") throw new Error(`${tank.name} must be steamed`);
    tank.state = "clean";
    return reply(tank);
  });

  server.registerTool("remove_tank", {
    description: "Take an empty tank out of the cellar for good.",
    inputSchema: { tankId: z.string() },
    annotations: { destructiveHint: true },
  }, ({ tankId }) => {
    const tank = tanks.require(tankId);
    if (tank.state === "full") throw new Error(`${tank.name} still has beer in it`);
    tanks.remove(tank.id);
    return reply({ removed: tank.id });
  });

  server.registerTool("list_tanks", {
    description: "List the tanks and what is in them.",
    annotations: READ_ONLY,
  }, () => reply({
    tanks: tanks.all().map((tank) => ({ ...tank, used: tank.batchId ? batches.require(tank.batchId).litres : 0 })),
  }));
}
