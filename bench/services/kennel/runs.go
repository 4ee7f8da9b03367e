package main

import (
	"errors"
	"slices"
)

const maxRuns = 80

var sizes = []string{"small", "medium", "large"}

type Run struct {
	id, name, size string
	heated         bool
	diary          []*Stay // booked or checked in
}

type RunView struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Size   string `json:"size"`
	Heated bool   `json:"heated"`
	StayID string `json:"stayId,omitempty"`
}

func (r *Run) view() *RunView {
	v := &RunView{ID: r.id, Name: r.name, Size: r.size, Heated: r.heated}
	if guest := r.guest(); guest != nil {
		v.StayID = guest.id
	}
	return v
}

func (r *Run) guest() *Stay {
	for _, stay := range r.diary {
		if stay.status == checkedIn {
			return stay
		}
	}
	return nil
}

// takes says whether the run suits a stay and is free for all its nights.
func (r *Run) takes(s *Stay) bool {
	if slices.Index(sizes, r.size) < slices.Index(sizes, s.pet.Size) || s.heated && !r.heated {
		return false
	}
	return !slices.ContainsFunc(r.diary, s.overlaps)
}

// usualRun is where the pet slept last time. Animals settle sooner in a run that they know.
func (p *Pet) usualRun() string {
	for i := len(p.stays) - 1; i >= 0; i-- {
		past := p.stays[i]
		visited := past.status == checkedOut
		if bug["usual-run"] {
			visited = !past.live() && past.status != cancelled
		}
		if visited {
			return past.run.id
		}
	}
	return ""
}

// findRun prefers the named run, and then the smallest that will do.
func (k *Kennel) findRun(s *Stay, preferred string) *Run {
	var best *Run
	for _, run := range k.corridor {
		if !run.takes(s) {
			continue
		}
		if run.id == preferred {
			return run
		}
		if best == nil || slices.Index(sizes, run.size) < slices.Index(sizes, best.size) {
			best = run
		}
	}
	return best
}

func (s *Stay) hold(run *Run) {
	s.run, s.status = run, booked
	run.diary = append(run.diary, s)
	s.pet.owner.holds = append(s.pet.owner.holds, s)
}

func (s *Stay) release() {
	owner := s.pet.owner
	at := slices.Index(owner.holds, s)
	owner.holds = append(owner.holds[:at], owner.holds[at+1:]...)
	s.run.diary = without(s.run.diary, s)
}

// promote offers the waiting list whatever space has come free.
func (k *Kennel) promote() {
	for _, stay := range slices.Clone(k.waiting) {
		if run := k.findRun(stay, ""); run != nil {
			k.waiting = without(k.waiting, stay)
			stay.hold(run)
			if !bug["promoted-tab"] {
				stay.tab = map[string]int{}
			}
		}
	}
}

func (k *Kennel) AddRun(p struct {
	Name, Size string
	Heated     bool
}) (*RunView, error) {
	if len(k.corridor) == maxRuns {
		return nil, errors.New("the licence allows no more runs")
	}
	if slices.ContainsFunc(k.corridor, func(r *Run) bool { return r.name == p.Name }) {
		return nil, errors.New("a run already has that name")
	}
	run := &Run{name: p.Name, size: p.Size, heated: p.Heated}
	run.id = k.runs.add(run)
	k.corridor = append(k.corridor, run)
	k.promote()
	return run.view(), nil
}

type RunList struct {
	Runs        []*RunView `json:"runs"`
	PercentFull int        `json:"percentFull"`
}

func (k *Kennel) ListRuns(p struct{ Size string }) (*RunList, error) {
	list := &RunList{Runs: []*RunView{}}
	occupied := 0
	for _, run := range k.corridor {
		if p.Size == "" || run.size == p.Size {
			list.Runs = append(list.Runs, run.view())
			if run.guest() != nil {
				occupied++
			}
		}
	}
	counted := len(list.Runs)
	if bug["empty-wing"] {
		counted = len(k.corridor)
	}
	if counted > 0 {
		list.PercentFull = 100 * occupied / len(list.Runs)
	}
	return list, nil
}
