package main

import (
	"errors"
	"fmt"
	"slices"
)

type Line struct {
	Text  string `json:"text"`
	Cents int    `json:"cents"`
}

// A Payment is negative if it is a refund.
type Payment struct {
	Method string `json:"method"`
	Cents  int    `json:"cents"`
}

type Bill struct {
	ID         string    `json:"id"`
	BoatID     string    `json:"boatId"`
	Lines      []Line    `json:"lines"`
	Payments   []Payment `json:"payments"`
	TotalCents int       `json:"totalCents"`
	DueCents   int       `json:"dueCents"`

	// splits counts payments by method, and is only kept while something is due.
	splits map[string]int
}

// The bank charges for each card payment, so a bill may only be split so far.
const maxCardPayments = 4

func (b *Bill) snapshot() Bill {
	copied := *b
	copied.Payments = slices.Clone(b.Payments)
	return copied
}

func (o *office) raiseBill(boat *Boat, lines []Line) *Bill {
	bill := &Bill{BoatID: boat.ID, Lines: lines, Payments: []Payment{}, splits: map[string]int{}}
	for _, line := range lines {
		bill.TotalCents += line.Cents
	}
	bill.DueCents = bill.TotalCents
	bill.ID = o.bills.add(bill)
	return bill
}

type billParams struct{ BillID string }

func (o *office) getBill(p billParams) (Bill, error) {
	bill, err := o.bills.find(p.BillID)
	if err != nil {
		return Bill{}, err
	}
	return bill.snapshot(), nil
}

type payParams struct {
	BillID, Method string
	Cents          int
}

func (o *office) payBill(p payParams) (Bill, error) {
	bill, err := o.bills.find(p.BillID)
	switch {
	case err != nil:
		return Bill{}, err
	case bill.DueCents == 0:
		return Bill{}, errors.New("the bill is settled")
	case p.Cents > bill.DueCents:
		return Bill{}, fmt.Errorf("only %d cents are due", bill.DueCents)
	case p.Method == "card" && bill.splits["card"] >= maxCardPayments:
		return Bill{}, errors.New("the bill has had too many card payments")
	}
	if p.Cents == 0 {
		p.Cents = bill.DueCents
	}
	bill.splits[p.Method]++
	bill.Payments = append(bill.Payments, Payment{p.Method, p.Cents})
	bill.DueCents -= p.Cents
	if bill.DueCents == 0 {
		bill.splits = nil
	}
	return bill.snapshot(), nil
}

type refundParams struct{ BillID, Method string }

func (o *office) refundBill(p refundParams) (Bill, error) {
	bill, err := o.bills.find(p.BillID)
	if err != nil {
		return Bill{}, err
	}
	paid := 0
	for _, payment := range bill.Payments {
		if payment.Method == p.Method {
			paid += payment.Cents
		}
	}
	if paid == 0 {
		return Bill{}, fmt.Errorf("nothing is paid by %s", p.Method)
	}
	if !bug("reopened-bill") && bill.splits == nil {
		bill.splits = map[string]int{}
	}
	bill.Payments = append(bill.Payments, Payment{p.Method, -paid})
	bill.DueCents += paid
	return bill.snapshot(), nil
}
