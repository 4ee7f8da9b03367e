package main

import (
	"errors"
	"fmt"
	"strings"
)

const gramsPerBox = 15000

const (
	mainland = iota
	highlands
	offshore
	forces
)

var (
	pencePerBox = []int{mainland: 795, highlands: 1450, offshore: 2200, forces: 795}
	transitDays = []int{mainland: 2, highlands: 3, offshore: 5}
)

// zoneOf goes by the letters that a postcode starts with.
func zoneOf(postcode string) (int, error) {
	code := strings.ToUpper(strings.TrimSpace(postcode))
	area := code
	if end := strings.IndexFunc(code, func(r rune) bool { return r < 'A' || r > 'Z' }); end >= 0 {
		area = code[:end]
	}
	switch area {
	case "IV", "KW", "PH":
		return highlands, nil
	case "BT", "GY", "HS", "IM", "JE", "ZE":
		return offshore, nil
	case "BFPO":
		return forces, nil
	}
	if area == "" || len(area) > 2 || area == code {
		return 0, errors.New("that is not a postcode")
	}
	return mainland, nil
}

type Carriage struct {
	Boxes int `json:"boxes"`
	Pence int `json:"pence"`
	Days  int `json:"days,omitempty"`
}

func carriage(postcode string, grams int) (Carriage, error) {
	zone, err := zoneOf(postcode)
	if err != nil {
		return Carriage{}, err
	}
	boxes := ceilDiv(grams, gramsPerBox)
	c := Carriage{Boxes: boxes, Pence: boxes * pencePerBox[zone]}
	// The carrier promises no date for parcels that it hands on.
	if zone != forces || bug["forces-post"] {
		c.Days = transitDays[zone]
	}
	return c, nil
}

func EstimateDelivery(p struct {
	Postcode string
	Grams    int
}) (Carriage, error) {
	return carriage(p.Postcode, p.Grams)
}

type Delivery struct {
	ID     string `json:"id"`
	Copies int    `json:"copies"`
	Carriage
}

func (s *Shop) Dispatch(p struct {
	JobID, Postcode string
	Copies          int
}) (Delivery, error) {
	job, err := s.jobAt(p.JobID, Printed)
	if err != nil {
		return Delivery{}, err
	}
	q := job.quote
	left := q.Copies - job.Sent
	if p.Copies > left {
		return Delivery{}, fmt.Errorf("only %d copies are left to send", left)
	}
	if p.Copies == 0 {
		p.Copies = left
	}
	stock := s.stocks[q.StockID]
	gramsPerSheet := ceilDiv(stock.Sheet.Width*stock.Sheet.Height*stock.GSM, 1_000_000)
	cost, err := carriage(p.Postcode, ceilDiv(q.Layout.Sheets*p.Copies, q.Copies)*gramsPerSheet)
	if err != nil {
		return Delivery{}, err
	}
	s.customers[job.CustomerID].Owed += cost.Pence
	job.Sent += p.Copies
	if job.Sent == q.Copies {
		job.Stage = Dispatched
	}
	return Delivery{ID: s.nextID("DEL"), Copies: p.Copies, Carriage: cost}, nil
}
