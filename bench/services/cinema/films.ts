import { z } from "zod";
import { bug } from "./flags.js";
import { Refusal, Table } from "./store.js";

export const NewFilm = z.object({
  title: z.string().min(1).max(120),
  runtime: z.string().max(16).describe('Running time, such as "95m" or "1h 35m"'),
  certificate: z.enum(["U", "PG", "12A", "15", "18"]).default("PG"),
  director: z.string().max(80).optional(),
  language: z.string().max(40).optional().describe("Spoken language, by name or code"),
  tags: z.array(z.string().max(30)).max(8).default([]).describe("Genres and other labels for the programme"),
  trailer: z.string().max(300).optional().describe("Link to the trailer"),
});

export interface Film extends z.infer<typeof NewFilm> {
  id: string;
  minutes: number;
  billing: string;
}

export const films = new Table<Film>("film");

const languages = new Intl.DisplayNames("en", { type: "language" });

function parseRuntime(text: string): number {
  const match = /^(?:(\d+)h)? ?(?:(\d+)(?:m|min)?)?$/.exec(text.trim());
  if (!match) throw new Refusal('Give the running time as "95m" or "1h 35m".');
  const minutes = Number(match[1] ?? 0) * 60 + Number(match[2] ?? 0);
  if (minutes < 1 || minutes > 480) throw new Refusal("A film runs for between a minute and eight hours.");
  return minutes;
}

function checkTrailer(link: string): void {
  if (!bug("trailer-link") && !URL.canParse(link)) throw new Refusal("The trailer is not a link.");
  const { protocol } = new URL(link);
  if (protocol !== "https:" && protocol !== "http:") throw new Refusal("The trailer must be on the web.");
}

/** The line that stands for the film in the programme. */
function billing({ title, certificate, tags, language = "" }: z.infer<typeof NewFilm>): string {
  const heading = `${title} (${certificate})`;
  if (!tags.includes("subtitled")) return heading;
  const isCode = bug("subtitle-language") || /^[a-z]{2,3}$/.test(language);
  const spoken = isCode ? languages.of(language) : language;
  return `${heading}, in ${spoken || "the original language"} with subtitles`;
}

export function addFilm(input: z.infer<typeof NewFilm>): Film {
  const minutes = parseRuntime(input.runtime);
  if (input.trailer !== undefined) checkTrailer(input.trailer);
  return films.insert({ ...input, minutes, billing: billing(input) });
}

export function findFilms(query = ""): Film[] {
  const wanted = query.toLowerCase();
  const mentions = (text: string) => text.toLowerCase().includes(wanted);
  return films.all().filter((film) => {
    const director = bug("no-director") ? film.director! : (film.director ?? "");
    return mentions(film.title) || film.tags.some(mentions) || mentions(director);
  });
}
