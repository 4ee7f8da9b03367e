import { z } from "zod";
import { bug } from "./flags.js";
import { Refusal } from "./store.js";

export const NewVoucher = z.object({
  valueCents: z.int().min(1).max(50_000),
  message: z.string().max(200).optional().describe("A greeting to print on it"),
});

interface Voucher extends z.infer<typeof NewVoucher> {
  code: string;
  balanceCents: number;
}

const live = new Map<string, Voucher>();
const spent = new Map<string, Voucher>();

export function issueVoucher(input: z.infer<typeof NewVoucher>): Voucher {
  const voucher = { code: `GIFT-${1001 + live.size + spent.size}`, ...input, balanceCents: input.valueCents };
  live.set(voucher.code, voucher);
  return voucher;
}

export function getVoucher(code: string): Voucher {
  const voucher = live.get(code) ?? spent.get(code);
  if (!voucher) throw new Refusal("There is no such voucher.");
  return voucher;
}

/** Takes as much of the amount as the voucher covers, and returns how much that was. */
export function debit(code: string, cents: number): number {
  const voucher = getVoucher(code);
  if (spent.has(code)) throw new Refusal("That voucher has been used up.");
  const taken = Math.min(cents, voucher.balanceCents);
  voucher.balanceCents -= taken;
  if (voucher.balanceCents === 0) {
    live.delete(code);
    spent.set(code, voucher);
  }
  return taken;
}

export function credit(code: string, cents: number): void {
  const voucher = bug("spent-voucher") ? live.get(code)! : getVoucher(code);
  voucher.balanceCents += cents;
  spent.delete(code);
  live.set(code, voucher);
}

export function outstandingCents(): number {
  return [...live.values()].reduce((sum, { balanceCents }) => sum + balanceCents, 0);
}
