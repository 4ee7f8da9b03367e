package main

import (
	"errors"
	"fmt"
	"slices"
)

const (
	waitlisted = "waitlisted"
	booked     = "booked"
	checkedIn  = "checked-in"
	checkedOut = "checked-out"
	cancelled  = "cancelled"
	noShow     = "no-show"

	maxWaiting = 40
)

type Stay struct {
	id, status     string
	pet            *Pet
	run            *Run // kept after check-out, as a record
	arrive, depart int
	heated         bool
	van            string // the driver's note, if we collect
	terms          Terms
	tab            map[string]int // nights slept, by size of run
	doses          int
}

type StayView struct {
	ID     string `json:"id"`
	PetID  string `json:"petId"`
	RunID  string `json:"runId,omitempty"`
	Status string `json:"status"`
	Arrive int    `json:"arrive"`
	Nights int    `json:"nights"`
	Heated bool   `json:"heated"`
	Van    string `json:"van,omitempty"`
}

func (s *Stay) view() *StayView {
	v := &StayView{s.id, s.pet.ID, "", s.status, s.arrive, s.depart - s.arrive, s.heated, s.van}
	if s.run != nil {
		v.RunID = s.run.id
	}
	return v
}

func (s *Stay) live() bool {
	return s.status == waitlisted || s.status == booked || s.status == checkedIn
}

func (s *Stay) overlaps(other *Stay) bool {
	return other.live() && s.arrive < other.depart && other.arrive < s.depart
}

func (p *Pet) currentStay() *Stay {
	for _, stay := range p.stays {
		if stay.status == checkedIn {
			return stay
		}
	}
	return nil
}

func vanNote(pet *Pet, run *Run) string {
	note := fmt.Sprintf("Collect %s from %s", pet.Name, pet.owner.address)
	if run == nil && !bug["waiting-van"] {
		return note + "; ask at the desk for the run"
	}
	return note + "; take to " + run.name
}

func (k *Kennel) Book(p struct {
	PetID, Rate               string
	Nights, DaysAhead         int
	Heated, Collect, Waitlist bool
}) (*StayView, error) {
	pet, err := k.pets.get(p.PetID)
	if err != nil {
		return nil, err
	}
	arrive := k.today + p.DaysAhead
	stay := &Stay{status: waitlisted, pet: pet, arrive: arrive, depart: arrive + p.Nights, heated: p.Heated}
	if stay.terms, err = termsFor(pet.owner, p.Rate); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(pet.stays, stay.overlaps) {
		return nil, errors.New("the pet already has a stay on those nights")
	}
	if p.Collect && pet.owner.address == "" {
		return nil, errors.New("we have no address to collect from")
	}
	run := k.findRun(stay, pet.usualRun())
	if run == nil && (!p.Waitlist || len(k.waiting) == maxWaiting) {
		return nil, errors.New("no suitable run is free")
	}
	if p.Collect {
		stay.van = vanNote(pet, run)
	}
	stay.id = k.stays.add(stay)
	pet.stays = append(pet.stays, stay)
	if run == nil {
		k.waiting = append(k.waiting, stay)
	} else {
		stay.hold(run)
		stay.tab = map[string]int{}
	}
	return stay.view(), nil
}

// stayIn finds a stay that must be in one of the given states.
func (k *Kennel) stayIn(id string, states ...string) (*Stay, error) {
	stay, err := k.stays.get(id)
	if err == nil && !slices.Contains(states, stay.status) {
		return nil, fmt.Errorf("the stay is %s", stay.status)
	}
	return stay, err
}

func (k *Kennel) GetStay(p struct{ StayID string }) (*StayView, error) {
	stay, err := k.stays.get(p.StayID)
	if err != nil {
		return nil, err
	}
	return stay.view(), nil
}

// drop ends a stay that never began.
func (k *Kennel) drop(stay *Stay, status string) {
	if stay.status == booked {
		stay.release()
	}
	k.waiting = without(k.waiting, stay)
	stay.run, stay.status = nil, status
}

func (k *Kennel) Cancel(p struct{ StayID string }) (*StayView, error) {
	stay, err := k.stayIn(p.StayID, waitlisted, booked)
	if err != nil {
		return nil, err
	}
	k.drop(stay, cancelled)
	k.promote()
	return stay.view(), nil
}

func (k *Kennel) CheckIn(p struct{ StayID string }) (*StayView, error) {
	stay, err := k.stayIn(p.StayID, booked)
	switch {
	case err != nil:
		return nil, err
	case stay.arrive != k.today:
		return nil, fmt.Errorf("the stay begins on day %d", stay.arrive)
	case stay.pet.currentStay() != nil || stay.run.guest() != nil:
		return nil, errors.New("an earlier stay must be checked out first")
	}
	stay.status = checkedIn
	return stay.view(), nil
}

func (k *Kennel) Move(p struct{ StayID, RunID string }) (*StayView, error) {
	stay, err := k.stayIn(p.StayID, booked, checkedIn)
	if err != nil {
		return nil, err
	}
	run, err := k.runs.get(p.RunID)
	if err != nil {
		return nil, err
	}
	if !run.takes(stay) || stay.status == checkedIn && run.guest() != nil {
		return nil, errors.New("that run is taken or does not suit")
	}
	stay.run.diary = without(stay.run.diary, stay)
	stay.run, run.diary = run, append(run.diary, stay)
	if stay.van != "" && stay.status == booked && stay.pet.owner.address != "" {
		stay.van = vanNote(stay.pet, run)
	}
	k.promote()
	return stay.view(), nil
}

type DayReport struct {
	Today   int      `json:"today"`
	Guests  int      `json:"guests"`
	NoShows []string `json:"noShows"`
}

func (k *Kennel) CloseDay(struct{}) (*DayReport, error) {
	var due []*Stay
	for _, run := range k.corridor {
		for _, stay := range run.diary {
			if stay.depart <= k.today {
				return nil, fmt.Errorf("%s is due to be checked out", stay.id)
			}
			if stay.arrive <= k.today {
				due = append(due, stay)
			}
		}
	}
	report := &DayReport{Today: k.today + 1, NoShows: []string{}}
	for _, stay := range due {
		if stay.status == checkedIn {
			stay.tab[stay.run.size]++
			report.Guests++
		} else {
			k.drop(stay, noShow)
			report.NoShows = append(report.NoShows, stay.id)
		}
	}
	for _, stay := range slices.Clone(k.waiting) {
		if stay.arrive <= k.today {
			k.drop(stay, cancelled)
		}
	}
	k.today++
	k.promote()
	return report, nil
}
