package main

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"
)

const (
	opens      = 6 * 60
	closes     = 21 * 60
	maxCourses = 12
)

// The trolley goes round at these times, in minutes after midnight.
var rounds = []int{7 * 60, 12 * 60, 17 * 60, 20*60 + 30}

// A Diet is replaced whole and never edited, so replies may share it.
type Diet struct {
	Food        string   `json:"food"`
	GramsPerDay int      `json:"gramsPerDay"`
	Portion     int      `json:"portion"`
	Rounds      []string `json:"rounds"`
}

// roundFor gives the round that serves a meal asked for at the given time.
func roundFor(text string) (string, error) {
	at, err := time.Parse("15:04", text)
	if err != nil {
		return "", errors.New("meal times are written as HH:MM")
	}
	minute := at.Hour()*60 + at.Minute()
	if minute < opens || minute > closes {
		return "", errors.New("the kitchen is shut at that time")
	}
	next := sort.SearchInts(rounds, minute)
	if next == len(rounds) && !bug["late-supper"] {
		next--
	}
	served := rounds[next]
	return fmt.Sprintf("%02d:%02d", served/60, served%60), nil
}

func (k *Kennel) SetFeeding(p struct {
	PetID, Food string
	GramsPerDay int
	Times       []string
}) (*Diet, error) {
	pet, err := k.pets.get(p.PetID)
	if err != nil {
		return nil, err
	}
	if len(p.Times) == 0 {
		p.Times = []string{"07:00", "17:00"}
	}
	var meals []string
	for _, text := range p.Times {
		round, err := roundFor(text)
		if err != nil {
			return nil, err
		}
		meals = append(meals, round)
	}
	slices.Sort(meals)
	meals = slices.Compact(meals)
	pet.Diet = &Diet{p.Food, p.GramsPerDay, p.GramsPerDay / len(meals), meals}
	return pet.Diet, nil
}

type Course struct {
	ID        string   `json:"id"`
	Drug      string   `json:"drug"`
	DosesLeft int      `json:"dosesLeft"`
	Times     []string `json:"times"`
	Days      int      `json:"days,omitempty"`
	pet       *Pet
	// The day of the latest dose, and how many were given on it.
	lastDay, given int
}

func (c *Course) snapshot() *Course {
	copied := *c
	return &copied
}

// doseTimes reads a frequency. Owners copy it from the label, so vets' shorthand turns up too.
func doseTimes(frequency string) ([]string, error) {
	switch strings.ToLower(strings.TrimSpace(frequency)) {
	case "", "daily", "sid":
		return []string{"08:00"}, nil
	case "twice daily", "bid":
		return []string{"08:00", "20:00"}, nil
	case "three times daily", "tid":
		return []string{"07:00", "14:00", "21:00"}, nil
	case "prn":
		return []string{}, nil // only when needed
	}
	return nil, errors.New("cannot read that frequency")
}

func (k *Kennel) AddCourse(p struct {
	PetID, Drug, Frequency string
	Doses                  int
	WithFood               bool
}) (*Course, error) {
	pet, err := k.pets.get(p.PetID)
	if err != nil {
		return nil, err
	}
	if len(pet.Courses) == maxCourses {
		return nil, errors.New("the medication card is full")
	}
	times, err := doseTimes(p.Frequency)
	if err != nil {
		return nil, err
	}
	if p.WithFood {
		if pet.Diet == nil {
			return nil, errors.New("set the pet's feeding first")
		}
		if len(times) > len(pet.Diet.Rounds) && !bug["pills-in-meals"] {
			return nil, errors.New("the pet has fewer meals a day than doses")
		}
		for i := range times {
			times[i] = pet.Diet.Rounds[i]
		}
	}
	course := &Course{Drug: p.Drug, DosesLeft: p.Doses, Times: times, pet: pet}
	if len(times) > 0 || bug["as-needed"] {
		course.Days = (p.Doses + len(times) - 1) / len(times)
	}
	course.ID = k.courses.add(course)
	pet.Courses = append(pet.Courses, course)
	return course.snapshot(), nil
}

func (k *Kennel) GiveDose(p struct{ CourseID string }) (*Course, error) {
	course, err := k.courses.get(p.CourseID)
	if err != nil {
		return nil, err
	}
	stay := course.pet.currentStay()
	switch {
	case stay == nil:
		return nil, errors.New("the pet is not with us")
	case course.DosesLeft == 0:
		return nil, errors.New("the course is finished")
	case course.lastDay == k.today && course.given == len(course.Times):
		return nil, errors.New("today's doses have all been given")
	}
	if course.lastDay != k.today {
		course.lastDay, course.given = k.today, 0
	}
	course.given++
	course.DosesLeft--
	stay.doses++
	return course.snapshot(), nil
}
