package main

import (
	"errors"
	"strings"
)

const (
	dayCarePrice = 1200
	heatingPrice = 250
	dosePrice    = 100
	vanPrice     = 1500
)

var nightPrice = map[string]int{"small": 1800, "medium": 2200, "large": 2700}

// Terms are fixed at booking, so that a change of owner does not change the price.
type Terms struct {
	percentOff int
	billTo     string // the owner, if empty
}

func termsFor(owner *Owner, rate string) (Terms, error) {
	switch strings.ToLower(rate) {
	case "", "standard":
		return Terms{}, nil
	case "staff":
		return Terms{percentOff: 50}, nil
	case "breeder":
		return Terms{percentOff: 10}, nil
	case "foster":
		if owner.charity == nil && !bug["foster-rate"] {
			return Terms{}, errors.New("that rate is for owners who foster for a charity")
		}
		return Terms{percentOff: 30, billTo: owner.charity.name}, nil
	}
	return Terms{}, errors.New("no such rate")
}

type Line struct {
	Item   string `json:"item"`
	Count  int    `json:"count"`
	Amount int    `json:"amount"`
}

type Invoice struct {
	ID       string `json:"id"`
	StayID   string `json:"stayId"`
	BillTo   string `json:"billTo"`
	Lines    []Line `json:"lines"`
	Discount int    `json:"discount"`
	Total    int    `json:"total"`
	Paid     int    `json:"paid"`
	owner    *Owner
}

func (inv *Invoice) charge(item string, count, price int) {
	if count > 0 {
		inv.Lines = append(inv.Lines, Line{item, count, count * price})
		inv.Total += count * price
	}
}

func (k *Kennel) CheckOut(p struct{ StayID string }) (Invoice, error) {
	stay, err := k.stayIn(p.StayID, checkedIn)
	if err != nil {
		return Invoice{}, err
	}
	stay.release()
	stay.status = checkedOut

	inv := &Invoice{StayID: stay.id, BillTo: stay.terms.billTo, owner: stay.pet.owner}
	if inv.BillTo == "" {
		inv.BillTo = inv.owner.name
	}
	for _, size := range sizes {
		inv.charge("night in a "+size+" run", stay.tab[size], nightPrice[size])
	}
	if k.today == stay.arrive {
		inv.charge("day care", 1, dayCarePrice)
	}
	if stay.heated {
		inv.charge("heating", k.today-stay.arrive, heatingPrice)
	}
	if stay.van != "" {
		inv.charge("collection", 1, vanPrice)
	}
	inv.charge("medication", stay.doses, dosePrice)
	inv.Discount = inv.Total * stay.terms.percentOff / 100
	inv.Total -= inv.Discount
	inv.owner.owed += inv.Total
	inv.ID = k.invoices.add(inv)
	k.promote()
	return *inv, nil
}

func (k *Kennel) Pay(p struct {
	InvoiceID string
	Amount    int
}) (Invoice, error) {
	inv, err := k.invoices.get(p.InvoiceID)
	if err != nil {
		return Invoice{}, err
	}
	if p.Amount > inv.Total-inv.Paid {
		return Invoice{}, errors.New("that is more than is owed")
	}
	inv.Paid += p.Amount
	inv.owner.owed -= p.Amount
	return *inv, nil
}
