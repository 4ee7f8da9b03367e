package main

import (
	"errors"
	"sort"
	"strconv"
	"strings"
)

var compass = []string{
	"N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE", "S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW",
}

// beaufort has the highest speed, in knots, of each force below 12.
var beaufort = []int{0, 3, 6, 10, 16, 21, 27, 33, 40, 47, 55, 63}

type windParams struct{ Wind string }

type Advice struct {
	From   string `json:"from"`
	Force  int    `json:"force"`
	Advice string `json:"advice"`
}

func parseWind(text string) (degrees, knots int, err error) {
	direction, speed, _ := strings.Cut(strings.TrimSuffix(text, "kt"), "/")
	degrees, directionErr := strconv.Atoi(direction)
	knots, speedErr := strconv.Atoi(speed)
	switch {
	case directionErr != nil || speedErr != nil:
		err = errors.New("write a wind such as 230/18kt")
	case degrees < 0 || degrees >= 360:
		err = errors.New("no such direction")
	case knots < 0 || knots > 150:
		err = errors.New("no such wind speed")
	}
	return degrees, knots, err
}

func adviseOnWind(p windParams) (Advice, error) {
	degrees, knots, err := parseWind(p.Wind)
	if err != nil {
		return Advice{}, err
	}
	point := (degrees*len(compass) + 180) / 360
	if !bug("nearly-north") {
		point %= len(compass)
	}
	advice := Advice{From: compass[point], Force: sort.SearchInts(beaufort, knots)}
	// The entrance faces south-west.
	onshore := degrees >= 190 && degrees <= 260
	switch {
	case advice.Force >= 8 || onshore && advice.Force >= 6:
		advice.Advice = "stay in harbour"
	case advice.Force >= 5:
		advice.Advice = "take care at the entrance"
	default:
		advice.Advice = "no restrictions"
	}
	return advice, nil
}
