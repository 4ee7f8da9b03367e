package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

const (
	sheetsPerReam = 500
	shelfSpace    = 5_000_000 // sheets of one stock
)

type Stock struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	GSM    int    `json:"gsm"`
	Sheet  Size   `json:"sheet"`
	Price  int    `json:"pencePerSheet"`
	OnHand int    `json:"sheets"`
}

func (s *Shop) AddStock(p struct {
	Name, Sheet               string
	GSM, PencePerSheet, Reams int
}) (Stock, error) {
	name := strings.TrimSpace(p.Name)
	if name == "" {
		return Stock{}, errors.New("a stock needs a name")
	}
	stock := &Stock{
		ID:     s.nextID("STK"),
		Name:   name,
		GSM:    p.GSM,
		Sheet:  pressSheet(p.Sheet),
		Price:  cmp.Or(p.PencePerSheet, 5),
		OnHand: p.Reams * sheetsPerReam,
	}
	s.stocks[stock.ID] = stock
	return *stock, nil
}

func (s *Shop) ReceiveStock(p struct {
	StockID string
	Reams   int
}) (Stock, error) {
	stock, err := find(s.stocks, "stock", p.StockID)
	if err != nil {
		return Stock{}, err
	}
	if stock.OnHand+p.Reams*sheetsPerReam > shelfSpace {
		return Stock{}, errors.New("there is no room for that much paper")
	}
	stock.OnHand += p.Reams * sheetsPerReam
	return *stock, nil
}

func (s *Shop) ListStock(p struct{ Below *int }) ([]Stock, error) {
	list := []Stock{}
	for _, stock := range s.stocks {
		if p.Below == nil || stock.OnHand < *p.Below {
			list = append(list, *stock)
		}
	}
	slices.SortFunc(list, func(a, b Stock) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return list, nil
}
