package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

type tank struct {
	capacity, litres, centsPerLitre int
}

// tradeNames are what skippers ask for at the pump.
var tradeNames = map[string]string{
	"gasoil":   "diesel",
	"derv":     "diesel",
	"unleaded": "petrol",
	"gasoline": "petrol",
	"kerosene": "paraffin",
}

var errNotStocked = errors.New("that fuel is not stocked")

func (o *office) tankFor(fuel string) (string, *tank, error) {
	fuel = strings.ToLower(strings.TrimSpace(fuel))
	if t, ok := o.tanks[fuel]; ok {
		return fuel, t, nil
	}
	proper, ok := tradeNames[fuel]
	if !ok || !bug("dropped-fuel") && o.tanks[proper] == nil {
		return "", nil, errNotStocked
	}
	return proper, o.tanks[proper], nil
}

type Receipt struct {
	BoatID string `json:"boatId"`
	Fuel   string `json:"fuel"`
	Litres int    `json:"litres"`
	Cents  int    `json:"cents"`
	SentTo string `json:"sentTo,omitempty"`
}

type sellParams struct {
	BoatID, Fuel string
	Litres       int
	EmailReceipt bool
}

func (o *office) sellFuel(p sellParams) (Receipt, error) {
	boat, err := o.boats.find(p.BoatID)
	if err != nil {
		return Receipt{}, err
	}
	fuel, t, err := o.tankFor(p.Fuel)
	if err != nil {
		return Receipt{}, err
	}
	if p.Litres > t.litres {
		return Receipt{}, fmt.Errorf("only %d litres are left", t.litres)
	}
	sentTo := ""
	if p.EmailReceipt {
		if !bug("no-address") && boat.Email == nil {
			return Receipt{}, errors.New("the boat has no email address")
		}
		sentTo = *boat.Email
	}
	t.litres -= p.Litres
	return Receipt{boat.ID, fuel, p.Litres, p.Litres * t.centsPerLitre, sentTo}, nil
}

type dipParams struct{ Tank, Reading string }

type Level struct {
	Tank     string `json:"tank"`
	Litres   int    `json:"litres"`
	Capacity int    `json:"capacity"`
	Gauge    string `json:"gauge"`
}

const gaugeWidth = 40

func (o *office) dipTank(p dipParams) (Level, error) {
	t := o.tanks[p.Tank]
	litres, err := strconv.Atoi(strings.TrimRight(p.Reading, " lL"))
	if err != nil || litres < 0 {
		return Level{}, errors.New("write a reading such as 1250 l")
	}
	// Fuel swells on a hot day, so a full tank may read up to 5% over.
	if litres > t.capacity+t.capacity/20 {
		return Level{}, errors.New("the tank does not hold that much")
	}
	filled := litres * gaugeWidth / t.capacity
	if !bug("brimming-tank") {
		filled = min(filled, gaugeWidth)
	}
	gauge := strings.Repeat("#", filled) + strings.Repeat(".", gaugeWidth-filled)
	t.litres = litres
	return Level{p.Tank, litres, t.capacity, gauge}, nil
}
