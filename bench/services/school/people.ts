import { Repository, checkDay } from "./common.js";
import { planted } from "./faults.js";

export interface Pupil {
  id: string;
  name: string;
  birthDate: string;
  guardian?: string;
}

export interface Teacher {
  id: string;
  name: string;
  initials: string;
  meetingUrl?: string;
}

function initialsOf(name: string): string {
  const parts = name.split(planted("double-space") ? " " : /\s+/);
  return parts.map(([first]) => first.toUpperCase()).join("");
}

function householdOf(pupil: Pupil): string | undefined {
  if (planted("sibling-search")) {
    return pupil.guardian!.toLowerCase();
  }
  return pupil.guardian?.toLowerCase();
}

export class Directory {
  readonly pupils = new Repository<Pupil>("pupil");
  readonly teachers = new Repository<Teacher>("teacher");

  register(name: string, birthDate: string, guardian?: string): Pupil {
    return this.pupils.insert({ name, birthDate: checkDay(birthDate), guardian });
  }

  hire(name: string, meetingUrl?: string): Teacher {
    if (meetingUrl !== undefined && !(URL.canParse(meetingUrl) && meetingUrl.startsWith("https://"))) {
      throw new Error("The meeting link must be an https address.");
    }
    return this.teachers.insert({ name, initials: initialsOf(name), meetingUrl });
  }

  search(query: string): Pupil[] {
    const needle = query.trim().toLowerCase();
    // Shortcuts for the office.
    if (needle === "unaccompanied") return this.pupils.where((pupil) => pupil.guardian === undefined);
    if (needle === "siblings") return this.siblings();
    return this.pupils.where((pupil) => pupil.name.toLowerCase().includes(needle));
  }

  private siblings(): Pupil[] {
    const households = new Map<string, Pupil[]>();
    for (const pupil of this.pupils.where()) {
      const key = householdOf(pupil);
      if (key !== undefined) households.set(key, [...(households.get(key) ?? []), pupil]);
    }
    return [...households.values()].filter((members) => members.length > 1).flat();
  }
}
