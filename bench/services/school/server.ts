// An MCP server for the office of a music school. `--bug NAME` or `--bug all` switches on planted bugs.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";
import { Billing } from "./billing.js";
import { FAMILIES, InstrumentPool, SIZES, STATUSES } from "./instruments.js";
import { Directory } from "./people.js";
import { PracticeBook } from "./practice.js";
import { LEVELS, Teaching } from "./teaching.js";

const directory = new Directory();
const teaching = new Teaching(directory);
const practice = new PracticeBook(directory);
const pool = new InstrumentPool(directory);
const billing = new Billing(directory, teaching);

const id = z.string().max(64);
const label = z.string().trim().min(1).max(120);
const day = z.string().regex(/^\d{4}-\d{2}-\d{2}$/).describe("YYYY-MM-DD");
const cents = z.number().int().min(0).max(100_000_000);

const prose = (text: string) => ({ content: [{ type: "text" as const, text }] });
const json = (value: unknown) => prose(JSON.stringify(value, null, 2));

const server = new McpServer({ name: "music-school", version: "1.0.0" });

server.registerTool(
  "register_pupil",
  {
    description: "Put a new pupil on the school's books.",
    inputSchema: { name: label, birthDate: day, guardian: label.optional().describe("Parent or guardian") },
  },
  async ({ name, birthDate, guardian }) => json(directory.register(name, birthDate, guardian)),
);

server.registerTool(
  "find_pupils",
  {
    description: "Search pupils by part of their name. Without a query, list them all.",
    inputSchema: { query: z.string().max(120).default("") },
    annotations: { readOnlyHint: true },
  },
  async ({ query }) => json({ pupils: directory.search(query) }),
);

server.registerTool(
  "get_pupil",
  {
    description: "A pupil's file: courses, loans, pieces and invoices.",
    inputSchema: { pupilId: id },
    annotations: { readOnlyHint: true },
  },
  async ({ pupilId }) =>
    json({
      ...directory.pupils.require(pupilId),
      courses: teaching.currentEnrolments(pupilId).map((e) => teaching.courses.require(e.courseId)),
      loans: pool.openLoans(pupilId),
      pieces: practice.of(pupilId),
      invoices: billing.of(pupilId),
    }),
);

server.registerTool(
  "hire_teacher",
  {
    description: "Add a teacher to the staff.",
    inputSchema: { name: label, meetingUrl: z.string().max(300).optional().describe("Link for video calls") },
  },
  async ({ name, meetingUrl }) => json(directory.hire(name, meetingUrl)),
);

server.registerTool(
  "create_course",
  {
    description: "Open a course for enrolment.",
    inputSchema: {
      title: label,
      teacherId: id,
      level: z.enum(LEVELS).default("beginner"),
      capacity: z.number().int().min(1).max(60).default(8),
      feeCents: cents.default(12000),
    },
  },
  async (args) => json(teaching.open(args)),
);

server.registerTool(
  "list_courses",
  {
    description: "List the courses with their free places.",
    inputSchema: { level: z.enum(LEVELS).optional() },
    annotations: { readOnlyHint: true },
  },
  async ({ level }) => {
    const courses = teaching.courses.where((course) => level === undefined || course.level === level);
    return json({ courses: courses.map((course) => ({ ...course, placesLeft: teaching.placesLeft(course) })) });
  },
);

server.registerTool(
  "enrol_pupil",
  {
    description: "Give a pupil a place on a course.",
    inputSchema: { pupilId: id, courseId: id },
  },
  async ({ pupilId, courseId }) => prose(teaching.enrol(pupilId, courseId)),
);

server.registerTool(
  "withdraw_pupil",
  {
    description: "Take a pupil off a course.",
    inputSchema: { pupilId: id, courseId: id },
  },
  async ({ pupilId, courseId }) => prose(teaching.withdraw(pupilId, courseId)),
);

server.registerTool(
  "schedule_lesson",
  {
    description: "Put a lesson of a course in the timetable.",
    inputSchema: {
      courseId: id,
      date: day,
      start: z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/).describe("HH:MM"),
      minutes: z.number().int().min(15).max(240).default(45),
      room: label.default("Studio 1"),
    },
  },
  async ({ courseId, date, start, minutes, room }) => json(teaching.schedule(courseId, date, start, minutes, room)),
);

server.registerTool(
  "teacher_timetable",
  {
    description: "Show a teacher's lessons in order.",
    inputSchema: { teacherId: id },
    annotations: { readOnlyHint: true },
  },
  async ({ teacherId }) => prose(teaching.timetable(teacherId)),
);

server.registerTool(
  "assign_piece",
  {
    description: "Give a pupil a piece to practise.",
    inputSchema: {
      pupilId: id,
      piece: label,
      tempo: z.string().max(40).optional().describe('Target tempo, such as "96 bpm"'),
    },
  },
  async ({ pupilId, piece, tempo }) => json(practice.assign(pupilId, piece, tempo)),
);

server.registerTool(
  "record_grade",
  {
    description: "Record a mark for a pupil on one of their courses.",
    inputSchema: { pupilId: id, courseId: id, percent: z.number().int().min(0).max(100) },
  },
  async ({ pupilId, courseId, percent }) => json(teaching.grade(pupilId, courseId, percent)),
);

server.registerTool(
  "report_card",
  {
    description: "A pupil's average mark in each course.",
    inputSchema: { pupilId: id },
    annotations: { readOnlyHint: true },
  },
  async ({ pupilId }) => prose(teaching.reportCard(pupilId)),
);

server.registerTool(
  "add_instrument",
  {
    description: "Add an instrument to those that the school lends.",
    inputSchema: {
      name: label,
      family: z.enum(FAMILIES),
      size: z.enum(SIZES).optional(),
      serial: z.string().max(40).optional().describe("Such as YAM-2015-0042"),
      appraisal: z.object({ valueCents: cents, by: label }).optional(),
    },
  },
  async (args) => json(pool.add(args)),
);

server.registerTool(
  "list_instruments",
  {
    description: "List the school's instruments.",
    inputSchema: { status: z.enum(STATUSES).optional() },
    annotations: { readOnlyHint: true },
  },
  async ({ status }) => json({ instruments: pool.instruments.where((i) => !status || i.status === status) }),
);

server.registerTool(
  "lend_instrument",
  {
    description: "Lend an instrument to a pupil.",
    inputSchema: {
      instrumentId: id,
      pupilId: id,
      from: day,
      swapWhenOutgrown: z.boolean().default(false).describe("Plan a change to the next size"),
    },
  },
  async ({ instrumentId, pupilId, from, swapWhenOutgrown }) =>
    json(pool.lend(instrumentId, pupilId, from, swapWhenOutgrown)),
);

server.registerTool(
  "return_instrument",
  {
    description: "End a loan. A damaged instrument goes to the workshop.",
    inputSchema: { loanId: id, damage: label.optional().describe("What is wrong with it, if anything") },
  },
  async ({ loanId, damage }) => prose(pool.takeBack(loanId, damage)),
);

server.registerTool(
  "finish_repair",
  {
    description: "Bring an instrument back from the workshop.",
    inputSchema: { instrumentId: id },
  },
  async ({ instrumentId }) => prose(pool.finishRepair(instrumentId)),
);

server.registerTool(
  "issue_invoice",
  {
    description: "Bill a pupil for the courses not yet invoiced, and for any extras.",
    inputSchema: {
      pupilId: id,
      firstDue: day,
      instalments: z.number().int().min(1).max(6).default(1).describe("Number of monthly payments"),
      extras: z.array(z.object({ description: label, cents })).max(20).default([]),
    },
  },
  async ({ pupilId, firstDue, instalments, extras }) => json(billing.issue(pupilId, firstDue, instalments, extras)),
);

server.registerTool(
  "pay_invoice",
  {
    description: "Record a payment towards an invoice.",
    inputSchema: { invoiceId: id, amountCents: cents.min(1) },
  },
  async ({ invoiceId, amountCents }) => prose(billing.pay(invoiceId, amountCents)),
);

await server.connect(new StdioServerTransport());
