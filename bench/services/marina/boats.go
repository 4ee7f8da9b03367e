package main

import (
	"errors"
	"strings"
)

type Boat struct {
	ID             string  `json:"id"`
	Name           string  `json:"name"`
	LengthCm       int     `json:"lengthCm"`
	DraftCm        int     `json:"draftCm"`
	Owner          string  `json:"owner,omitempty"`
	Email          *string `json:"email,omitempty"`
	StayID         string  `json:"stayId,omitempty"`
	Waiting        bool    `json:"waiting"`
	OfferedBerthID string  `json:"offeredBerthId,omitempty"`
}

type registerBoatParams struct {
	Name, Owner       string
	LengthCm, DraftCm int
	Email             *string
}

func (o *office) registerBoat(p registerBoatParams) (Boat, error) {
	if strings.TrimSpace(p.Name) == "" {
		return Boat{}, errors.New("a boat needs a name")
	}
	if p.Email != nil && !strings.Contains(*p.Email, "@") {
		return Boat{}, errors.New("an email address needs an @")
	}
	boat := &Boat{Name: p.Name, Owner: p.Owner, LengthCm: p.LengthCm, DraftCm: p.DraftCm, Email: p.Email}
	boat.ID = o.boats.add(boat)
	return *boat, nil
}

type boatParams struct{ BoatID string }

func (o *office) getBoat(p boatParams) (Boat, error) {
	boat, err := o.boats.find(p.BoatID)
	if err != nil {
		return Boat{}, err
	}
	return *boat, nil
}

type searchParams struct{ Query string }

func (o *office) searchBoats(p searchParams) ([]Boat, error) {
	terms := strings.Fields(p.Query)
	found := []Boat{}
boats:
	for _, boat := range o.boats.all {
		for _, term := range terms {
			if !o.matches(boat, term) {
				continue boats
			}
		}
		found = append(found, *boat)
	}
	return found, nil
}

func (o *office) matches(boat *Boat, term string) bool {
	if field, value, ok := strings.Cut(term, ":"); ok {
		switch field {
		case "owner":
			return containsFold(boat.Owner, value)
		case "email":
			return boat.Email != nil && containsFold(*boat.Email, value)
		case "moored": // for the dock walk, as in moored:B
			stay := o.stays.byID[boat.StayID]
			if !bug("dock-walk") && stay == nil {
				return false
			}
			return containsFold(o.berths.byID[stay.BerthID].Pontoon, value)
		}
	}
	return containsFold(boat.Name, term)
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
