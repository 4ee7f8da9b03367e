package main

import (
	"cmp"
	"errors"
	"slices"
)

// A plot is a part of the yard where boats are stored ashore.
type plot struct {
	name         string
	maxTonnes    int
	wide         bool // takes a multihull
	openSky      bool // takes a standing mast
	powered      bool
	centsPerWeek int
}

var plots = []plot{
	{name: "gravel", maxTonnes: 12, wide: true, openSky: true, centsPerWeek: 3500},
	{name: "slipway apron", maxTonnes: 18, wide: true, openSky: true, powered: true, centsPerWeek: 5200},
	{name: "quayside", maxTonnes: 40, openSky: true, powered: true, centsPerWeek: 6000},
	{name: "car park", maxTonnes: 40, wide: true, openSky: true, centsPerWeek: 6800},
	{name: "shed", maxTonnes: 40, wide: true, powered: true, centsPerWeek: 11000},
}

type liftParams struct {
	Hull                 string
	Tonnes, StorageWeeks int
	MastUp, Power, Wash  bool
}

type LiftQuote struct {
	Plot       string `json:"plot,omitempty"`
	TotalCents int    `json:"totalCents"`
}

func (p liftParams) multihull() bool { return p.Hull == "catamaran" || p.Hull == "trimaran" }

func (p liftParams) suits(at plot) bool {
	return p.Tonnes <= at.maxTonnes && (at.wide || !p.multihull()) &&
		(at.openSky || !p.MastUp) && (at.powered || !p.Power)
}

func quoteLift(p liftParams) (LiftQuote, error) {
	quote := LiftQuote{TotalCents: 9000 + 1400*p.Tonnes}
	if p.multihull() {
		quote.TotalCents += 6000 // for the spreader bars
	}
	if p.Wash {
		quote.TotalCents += 4500
	}
	if p.StorageWeeks == 0 {
		return quote, nil
	}
	var suitable []plot
	for _, at := range plots {
		if p.suits(at) {
			suitable = append(suitable, at)
		}
	}
	if !bug("no-plot") && len(suitable) == 0 {
		return LiftQuote{}, errors.New("no part of the yard can store the boat like that")
	}
	cheapest := slices.MinFunc(suitable, func(a, b plot) int { return cmp.Compare(a.centsPerWeek, b.centsPerWeek) })
	quote.Plot = cheapest.name
	quote.TotalCents += p.StorageWeeks * cheapest.centsPerWeek
	return quote, nil
}
