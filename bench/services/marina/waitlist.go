package main

import (
	"errors"
	"slices"
)

type Place struct {
	BoatID   string `json:"boatId"`
	Position int    `json:"position"`
}

func (o *office) joinWaitlist(p boatParams) (Place, error) {
	boat, err := o.boats.find(p.BoatID)
	switch {
	case err != nil:
		return Place{}, err
	case boat.StayID != "":
		return Place{}, errors.New("the boat already has a berth")
	case boat.Waiting:
		return Place{}, errors.New("the boat is already waiting")
	}
	boat.Waiting = true
	o.queue = append(o.queue, boat)
	return Place{boat.ID, len(o.queue)}, nil
}

func (o *office) leaveWaitlist(p boatParams) (Boat, error) {
	boat, err := o.boats.find(p.BoatID)
	if err != nil {
		return Boat{}, err
	}
	if !boat.Waiting {
		return Boat{}, errors.New("the boat is not waiting")
	}
	if !bug("declined-offer") && boat.OfferedBerthID != "" {
		o.offer(o.berths.byID[boat.OfferedBerthID])
	} else {
		place := slices.Index(o.queue, boat)
		o.queue = append(o.queue[:place], o.queue[place+1:]...)
	}
	boat.Waiting, boat.OfferedBerthID = false, ""
	return *boat, nil
}

func (o *office) listWaitlist(struct{}) ([]Place, error) {
	places := make([]Place, len(o.queue))
	for i, boat := range o.queue {
		places[i] = Place{boat.ID, i + 1}
	}
	return places, nil
}

// offer holds a berth that has come free for the first boat in the queue that it takes, if any.
// That boat leaves the queue, but counts as waiting until it checks in or declines.
func (o *office) offer(berth *Berth) {
	berth.HeldFor = ""
	if i := slices.IndexFunc(o.queue, berth.fits); i >= 0 {
		boat := o.queue[i]
		berth.HeldFor, boat.OfferedBerthID = boat.ID, berth.ID
		o.queue = slices.Delete(o.queue, i, i+1)
	}
}

// stopWaiting is for a boat that has got its berth.
func (o *office) stopWaiting(boat *Boat) {
	o.queue = slices.DeleteFunc(o.queue, func(queued *Boat) bool { return queued == boat })
	boat.Waiting, boat.OfferedBerthID = false, ""
}
