// An MCP server for running a small cinema. `--bug NAME` plants one of the bugs in bugs/.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { activeBookings, bookings, bookSeats, cancelBooking, NewBooking, payBooking } from "./bookings.js";
import { addFilm, findFilms, NewFilm } from "./films.js";
import { addHall, halls, NewHall } from "./halls.js";
import { boxOfficeReport } from "./report.js";
import { NewScreening, onSale, programme, scheduleScreening, screenings } from "./screenings.js";
import { drawSeats, freeSeats, SeatWish, suggestSeats } from "./seating.js";
import { Refusal } from "./store.js";
import { getVoucher, issueVoucher, NewVoucher } from "./vouchers.js";
import { closeWaitlist, joinWaitlist, serveWaitlist, Waiting, waitingFor } from "./waitlist.js";

const server = new McpServer({ name: "cinema", version: "1.0.0" });

function tool<Input extends z.ZodObject>(
  name: string,
  description: string,
  input: Input,
  run: (args: z.infer<Input>) => object,
): void {
  const inputSchema: z.ZodObject = input;
  server.registerTool(name, { description, inputSchema }, (args): CallToolResult => {
    try {
      return { content: [{ type: "text", text: JSON.stringify(run(args as z.infer<Input>)) }] };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { isError: true, content: [{ type: "text", text: error.message }] };
    }
  });
}

const ByScreening = z.object({ screeningId: z.string() });
const ByBooking = z.object({ bookingId: z.string() });
const ByDate = z.object({ date: z.iso.date().optional() });

tool("add_film", "Add a film to the catalogue.", NewFilm, addFilm);

tool(
  "list_films",
  "List the catalogue, or the films whose title, tags or director contain the query.",
  z.object({ query: z.string().max(120).optional() }),
  ({ query }) => ({ films: findFilms(query) }),
);

tool("add_hall", "Add a hall with a rectangular block of seats.", NewHall, addHall);

tool("list_halls", "List the halls.", z.object({}), () => ({ halls: halls.all() }));

tool("schedule_screening", "Show a film in a hall, if the hall is free then.", NewScreening, scheduleScreening);

tool(
  "list_screenings",
  "List screenings in order of time, optionally of one day or one film.",
  ByDate.extend({ filmId: z.string().optional() }),
  (filter) => ({ screenings: programme(filter) }),
);

tool("cancel_screening", "Call off a screening, and refund its bookings.", ByScreening, ({ screeningId }) => {
  const screening = onSale(screeningId);
  const cancelledBookings = activeBookings(screeningId).map(({ id }) => cancelBooking(id).id);
  closeWaitlist(screeningId);
  screening.status = "cancelled";
  return { ...screening, cancelledBookings };
});

tool("get_seat_map", "Show the seats (o is free, x is taken) and who waits.", ByScreening, ({ screeningId }) => {
  const screening = screenings.get(screeningId);
  const free = freeSeats(screening).length;
  return { screeningId, rows: drawSeats(screening), free, waiting: waitingFor(screeningId) };
});

tool("suggest_seats", "Find seats together for a party, without booking them.", SeatWish, (wish) => ({
  seats: suggestSeats(wish),
}));

tool("book_seats", "Reserve seats at a screening, to be paid for later.", NewBooking, bookSeats);

tool("get_booking", "Look up a booking.", ByBooking, ({ bookingId }) => bookings.get(bookingId));

tool(
  "pay_booking",
  "Pay for a booking. Whatever a voucher does not cover is paid by card.",
  ByBooking.extend({ voucherCode: z.string().optional() }),
  ({ bookingId, voucherCode }) => payBooking(bookingId, voucherCode),
);

tool("cancel_booking", "Cancel and refund a booking, and pass its seats on.", ByBooking, ({ bookingId }) => {
  const booking = cancelBooking(bookingId);
  return { ...booking, passedOnTo: serveWaitlist(booking.screeningId).map(({ id }) => id) };
});

tool("join_waitlist", "Wait for returns at a screening that has too few free seats.", Waiting, joinWaitlist);

tool("issue_voucher", "Sell a gift voucher, which can be spent over several bookings.", NewVoucher, issueVoucher);

tool("get_voucher", "Look up a voucher.", z.object({ code: z.string() }), ({ code }) => getVoucher(code));

tool("box_office_report", "Admissions and takings by film.", ByDate, ({ date }) => boxOfficeReport(date));

await server.connect(new StdioServerTransport());
