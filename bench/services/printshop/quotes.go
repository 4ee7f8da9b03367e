package main

import (
	"errors"
	"time"
)

const (
	setupPence   = 1500
	rebateCopies = 5000
)

type Line struct {
	Item string `json:"item"`
	// Basis is a count, or a text for a charge that is not by the piece.
	Basis any `json:"basis"`
	Pence int `json:"pence"`
}

type Quote struct {
	ID         string     `json:"id"`
	CustomerID string     `json:"customerId"`
	StockID    string     `json:"stockId"`
	Copies     int        `json:"copies"`
	Rush       bool       `json:"rush"`
	Layout     Imposition `json:"layout"`
	Lines      []Line     `json:"lines"`
	Total      int        `json:"totalPence"`
	accepted   bool
}

func (q *Quote) charge(item string, basis any, pence int) {
	q.Lines = append(q.Lines, Line{item, basis, pence})
	q.Total += pence
}

// rebate is a penny back for every four pieces charged for.
func (q *Quote) rebate() int {
	pieces := 0
	for _, line := range q.Lines {
		if bug["rush-rebate"] {
			pieces += line.Basis.(int)
		} else if count, ok := line.Basis.(int); ok {
			pieces += count
		}
	}
	return pieces / 4
}

func (s *Shop) CreateQuote(p struct {
	CustomerID, StockID, Size string
	Copies, Pages             int
	Colour, Laminate, Rush    bool
}) (Quote, error) {
	customer, err := find(s.customers, "customer", p.CustomerID)
	if err != nil {
		return Quote{}, err
	}
	stock, err := find(s.stocks, "stock", p.StockID)
	if err != nil {
		return Quote{}, err
	}
	if p.Laminate && stock.GSM < 170 {
		return Quote{}, errors.New("that paper is too light to laminate")
	}
	pages := max(p.Pages, 1)
	layout, err := impose(p.Size, stock.Sheet, p.Copies*ceilDiv(pages, 2))
	if err != nil {
		return Quote{}, err
	}

	q := &Quote{CustomerID: customer.ID, StockID: stock.ID, Copies: p.Copies, Rush: p.Rush, Layout: layout}
	sides, pencePerSide := layout.Sheets*min(pages, 2), 1
	if p.Colour {
		pencePerSide = 4
	}
	q.charge("setup", 1, setupPence)
	q.charge("paper", layout.Sheets, layout.Sheets*stock.Price)
	q.charge("printing", sides, sides*pencePerSide)
	if p.Laminate {
		q.charge("lamination", layout.Sheets, layout.Sheets*9)
	}
	if p.Rush {
		q.charge("rush", "25%", q.Total/4)
	}
	if customer.Trade && p.Copies >= rebateCopies {
		q.charge("trade rebate", "volume", -q.rebate())
	}
	q.ID = s.nextID("QUO")
	s.quotes[q.ID] = q
	return *q, nil
}

func (s *Shop) AcceptQuote(p struct {
	QuoteID, Due string
	WaiveProof   bool
}) (Job, error) {
	q, err := find(s.quotes, "quote", p.QuoteID)
	if err != nil {
		return Job{}, err
	}
	if q.accepted {
		return Job{}, errors.New("the quote has been accepted already")
	}
	if _, err := time.Parse(time.DateOnly, p.Due); p.Due != "" && err != nil {
		return Job{}, errors.New("the due date is not a day in the form YYYY-MM-DD")
	}
	customer := s.customers[q.CustomerID]
	owed := customer.Owed + q.Total
	if !customer.mayOwe(owed) {
		return Job{}, errors.New("the customer must pay something first")
	}
	customer.Owed, q.accepted = owed, true
	job := &Job{ID: s.nextID("JOB"), CustomerID: customer.ID, Due: p.Due, Stage: Prepress, Revision: 1, quote: q}
	if p.WaiveProof {
		job.Stage = Approved
	}
	s.jobs[job.ID] = job
	return *job, nil
}
