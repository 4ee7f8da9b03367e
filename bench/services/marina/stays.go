package main

import (
	"errors"
	"fmt"
)

type Stay struct {
	ID         string `json:"id"`
	BoatID     string `json:"boatId"`
	BerthID    string `json:"berthId"`
	Nights     int    `json:"nights"`
	ShorePower bool   `json:"shorePower"`
}

type checkInParams struct {
	BoatID     string
	Nights     int
	ShorePower bool
}

func (o *office) checkIn(p checkInParams) (Stay, error) {
	boat, err := o.boats.find(p.BoatID)
	if err != nil {
		return Stay{}, err
	}
	if boat.StayID != "" {
		return Stay{}, errors.New("the boat is already checked in")
	}
	berth := o.bestBerth(boat)
	if berth == nil {
		return Stay{}, errors.New("no vacant berth takes the boat")
	}
	o.stopWaiting(boat)
	stay := &Stay{BoatID: boat.ID, BerthID: berth.ID, Nights: p.Nights, ShorePower: p.ShorePower}
	stay.ID = o.stays.add(stay)
	boat.StayID = stay.ID
	berth.BoatID, berth.HeldFor = boat.ID, ""
	return *stay, nil
}

type stayParams struct{ StayID string }

func (o *office) checkOut(p stayParams) (Bill, error) {
	stay, err := o.stays.find(p.StayID)
	if err != nil {
		return Bill{}, err
	}
	boat, berth := o.boats.byID[stay.BoatID], o.berths.byID[stay.BerthID]
	if boat.StayID != stay.ID {
		return Bill{}, errors.New("the stay has already ended")
	}
	boat.StayID, berth.BoatID = "", ""
	o.offer(berth)

	lines := []Line{{fmt.Sprintf("Berthing, %d night(s)", stay.Nights), stay.Nights * nightlyRate(boat.LengthCm)}}
	if stay.ShorePower {
		lines = append(lines, Line{"Shore power", stay.Nights * powerPerNight})
	}
	return o.raiseBill(boat, lines).snapshot(), nil
}
