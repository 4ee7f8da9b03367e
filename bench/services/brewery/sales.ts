// Tools for customers and the kegs they hold. Money is in cents.

import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { READ_ONLY, label, reply } from "./protocol.js";
import { type Customer, batches, customers, kegs } from "./store.js";

const DEPOSIT_CENTS = 3000;

function balance(customer: Customer): number {
  return customer.ledger.reduce((sum, entry) => sum + entry.cents, 0);
}

export function registerSalesTools(server: McpServer): void {
  server.registerTool("add_customer", {
    description: "Open an account for a pub, shop or distributor.",
    inputSchema: { name: label, phone: label.optional() },
  }, ({ name, phone }) => reply(customers.add({ name, phone, ledger: [] })));

  server.registerTool("ship_kegs", {
    description: "Send kegs of a batch to a customer, charging for the beer and a deposit on each keg.",
    inputSchema: {
      customerId: z.string(),
      batchId: z.string(),
      count: z.number().int().min(1).max(200).default(1),
      centsPerLitre: z.number().int().min(0).max(5000).default(350),
    },
  }, ({ customerId, batchId, count, centsPerLitre }) => {
    const customer = customers.require(customerId);
    const batch = batches.require(batchId);
    const stocked = kegs.all().filter((keg) => keg.batchId === batch.id && keg.state === "stocked");
    if (stocked.length < count) throw new Error(`Only ${stocked.length} kegs of ${batch.id} are in stock`);
    const shipped = stocked.slice(0, count);
    for (const keg of shipped) {
      keg.state = "shipped";
      keg.customerId = customer.id;
      customer.ledger.push({ memo: `${keg.id} with deposit`, cents: keg.litres * centsPerLitre + DEPOSIT_CENTS });
    }
    return reply({ customerId, kegIds: shipped.map((keg) => keg.id), balanceCents: balance(customer) });
  });

  server.registerTool("return_keg", {
    description: "Take a keg back from a customer. The deposit is refunded unless the keg is damaged.",
    inputSchema: { kegId: z.string(), damaged: z.boolean().default(false) },
  }, ({ kegId, damaged }) => {
    const keg = kegs.require(kegId);
    if (keg.customerId === undefined) throw new Error(`${keg.id} is not with a customer`);
    const customer = customers.require(keg.customerId);
    keg.state = damaged ? "destroyed" : "returned";
    keg.customerId = undefined;
    if (!damaged) customer.ledger.push({ memo: `Deposit on ${keg.id}`, cents: -DEPOSIT_CENTS });
    return reply({ ...keg, balanceCents: balance(customer) });
  });

  server.registerTool("get_customer", {
    description: "Show a customer's account and the kegs they hold.",
    inputSchema: { customerId: z.string() },
    annotations: READ_ONLY,
  }, ({ customerId }) => {
    const customer = customers.require(customerId);
    const kegIds = kegs.all().filter((keg) => keg.customerId === customer.id).map((keg) => keg.id);
    return reply({ ...customer, balanceCents: balance(customer), kegIds });
  });
}
