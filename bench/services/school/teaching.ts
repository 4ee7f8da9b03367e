import { Repository, checkDay, sum } from "./common.js";
import { planted } from "./faults.js";
import type { Directory, Teacher } from "./people.js";

export const LEVELS = ["beginner", "intermediate", "advanced"] as const;
type Level = (typeof LEVELS)[number];

export interface Course {
  id: string;
  title: string;
  teacherId: string;
  level: Level;
  capacity: number;
  feeCents: number;
}

export interface Enrolment {
  id: string;
  pupilId: string;
  courseId: string;
  invoiced: boolean;
  withdrawn: boolean;
}

interface Lesson {
  id: string;
  courseId: string;
  teacherId: string;
  date: string;
  start: string;
  minutes: number;
  room: string;
  joinAt?: string;
}

interface Grade {
  id: string;
  pupilId: string;
  courseId: string;
  percent: number;
}

function minuteOfDay(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
}

function joiningLink(teacher: Teacher, date: string): string {
  if (!planted("online-lesson") && teacher.meetingUrl === undefined) {
    throw new Error(`${teacher.name} has no meeting link.`);
  }
  const link = new URL(teacher.meetingUrl!);
  link.searchParams.set("lesson", date);
  return link.href;
}

export class Teaching {
  readonly courses = new Repository<Course>("course");
  private readonly enrolments = new Repository<Enrolment>("enrolment");
  private readonly lessons = new Repository<Lesson>("lesson");
  private readonly grades = new Repository<Grade>("grade");

  constructor(private readonly directory: Directory) {}

  open(course: Omit<Course, "id">): Course {
    this.directory.teachers.require(course.teacherId);
    return this.courses.insert(course);
  }

  placesLeft(course: Course): number {
    return course.capacity - this.enrolments.where((e) => e.courseId === course.id && !e.withdrawn).length;
  }

  currentEnrolments(pupilId: string): Enrolment[] {
    return this.enrolments.where((e) => e.pupilId === pupilId && !e.withdrawn);
  }

  enrol(pupilId: string, courseId: string): string {
    const pupil = this.directory.pupils.require(pupilId);
    const course = this.courses.require(courseId);
    const [earlier] = this.enrolments.where((e) => e.pupilId === pupilId && e.courseId === courseId);
    if (earlier && !earlier.withdrawn) throw new Error(`${pupil.name} is already on this course.`);
    if (this.placesLeft(course) === 0) throw new Error(`${course.title} is full.`);
    // A pupil who comes back does not pay twice.
    if (earlier) earlier.withdrawn = false;
    else this.enrolments.insert({ pupilId, courseId, invoiced: false, withdrawn: false });
    return `${pupil.name} has joined ${course.title}. Places left: ${this.placesLeft(course)}.`;
  }

  withdraw(pupilId: string, courseId: string): string {
    this.requireEnrolment(pupilId, courseId).withdrawn = true;
    return `${this.directory.pupils.require(pupilId).name} has left ${this.courses.require(courseId).title}.`;
  }

  schedule(courseId: string, date: string, start: string, minutes: number, room: string): Lesson {
    const teacher = this.directory.teachers.require(this.courses.require(courseId).teacherId);
    checkDay(date);
    const from = minuteOfDay(start);
    if (from + minutes > 24 * 60) throw new Error("A lesson must end by midnight.");
    const remote = room.toLowerCase() === "online";
    for (const other of this.lessons.where((lesson) => lesson.date === date)) {
      const otherFrom = minuteOfDay(other.start);
      if (otherFrom >= from + minutes || from >= otherFrom + other.minutes) continue;
      if (other.teacherId === teacher.id) throw new Error(`${teacher.name} already teaches at ${other.start}.`);
      if (!remote && other.room === room) throw new Error(`${room} is taken from ${other.start}.`);
    }
    const joinAt = remote ? joiningLink(teacher, date) : undefined;
    return this.lessons.insert({ courseId, teacherId: teacher.id, date, start, minutes, room, joinAt });
  }

  timetable(teacherId: string): string {
    const teacher = this.directory.teachers.require(teacherId);
    const lessons = this.lessons.where((lesson) => lesson.teacherId === teacherId);
    lessons.sort((a, b) => (a.date + a.start).localeCompare(b.date + b.start));
    const lengths = lessons.map((lesson) => lesson.minutes);
    const total = planted("idle-teacher")
      ? lengths.reduce((a, b) => a + b)
      : sum(lengths);
    return [
      `${teacher.name} (${teacher.initials}) teaches for ${total} minutes in all.`,
      ...lessons.map((l) => `${l.date} ${l.start}, ${l.room}: ${this.courses.require(l.courseId).title}`),
    ].join("\n");
  }

  grade(pupilId: string, courseId: string, percent: number): Grade {
    this.requireEnrolment(pupilId, courseId);
    return this.grades.insert({ pupilId, courseId, percent });
  }

  reportCard(pupilId: string): string {
    const pupil = this.directory.pupils.require(pupilId);
    const grades = this.grades.where((grade) => grade.pupilId === pupilId);
    if (grades.length === 0) return `${pupil.name} has no grades yet.`;
    const enrolments = planted("withdrawn-grade")
      ? this.currentEnrolments(pupilId)
      : this.enrolments.where((e) => e.pupilId === pupilId);
    const lines = [`Report for ${pupil.name}`];
    for (const courseId of new Set(grades.map((grade) => grade.courseId))) {
      const marks = grades.filter((grade) => grade.courseId === courseId).map((grade) => grade.percent);
      const enrolment = enrolments.find((e) => e.courseId === courseId)!;
      const note = enrolment.withdrawn ? " (left the course)" : "";
      lines.push(`${this.courses.require(courseId).title}: ${Math.round(sum(marks) / marks.length)}%${note}`);
    }
    return lines.join("\n");
  }

  private requireEnrolment(pupilId: string, courseId: string): Enrolment {
    const pupil = this.directory.pupils.require(pupilId);
    const course = this.courses.require(courseId);
    const enrolment = this.currentEnrolments(pupilId).find((e) => e.courseId === courseId);
    if (!enrolment) throw new Error(`${pupil.name} is not on ${course.title}.`);
    return enrolment;
  }
}
