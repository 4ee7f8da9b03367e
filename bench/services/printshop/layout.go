package main

import (
	"cmp"
	"errors"
	"sort"
	"strconv"
	"strings"
)

type Size struct {
	Width  int `json:"widthMm"`
	Height int `json:"heightMm"`
}

// The press holds a sheet by one long edge and cannot print there.
const gripper = 10

var (
	pressSheets = map[string]Size{"SRA3": {320, 450}, "SRA2": {450, 640}, "B1": {707, 1000}}
	trimSizes   = map[string]Size{
		"A3": {297, 420}, "A4": {210, 297}, "A5": {148, 210}, "A6": {105, 148}, "DL": {99, 210},
	}
)

func pressSheet(name string) Size {
	return pressSheets[cmp.Or(name, "SRA3")]
}

func parseSize(text string) (Size, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if size, ok := trimSizes[text]; ok {
		return size, nil
	}
	left, right, _ := strings.Cut(text, "X")
	width, errWidth := strconv.Atoi(strings.TrimSpace(left))
	height, errHeight := strconv.Atoi(strings.TrimSpace(right))
	if errWidth != nil || errHeight != nil {
		return Size{}, errors.New("a size is a name or WIDTHxHEIGHT")
	}
	if min(width, height) < 40 {
		return Size{}, errors.New("the guillotine cannot cut that small")
	}
	return Size{width, height}, nil
}

// holds counts the pieces that can be cut from s, all lying the better way round.
func (s Size) holds(piece Size) int {
	upright := (s.Width / piece.Width) * (s.Height / piece.Height)
	turned := (s.Width / piece.Height) * (s.Height / piece.Width)
	return max(upright, turned)
}

type Imposition struct {
	Trim   Size `json:"trim"`
	Up     int  `json:"up"`
	Sheets int  `json:"sheets"`
}

func impose(size string, sheet Size, leaves int) (Imposition, error) {
	trim, err := parseSize(size)
	if err != nil {
		return Imposition{}, err
	}
	up := Size{sheet.Width - gripper, sheet.Height}.holds(trim)
	fits := up > 0
	if bug["gripper-margin"] {
		fits = sheet.holds(trim) > 0
	}
	if !fits {
		return Imposition{}, errors.New("that size does not fit the sheet")
	}
	sheets := (leaves + up - 1) / up
	return Imposition{Trim: trim, Up: up, Sheets: sheets}, nil
}

func PlanLayout(p struct {
	Size, Sheet string
	Copies      int
}) (Imposition, error) {
	return impose(p.Size, pressSheet(p.Sheet), p.Copies)
}

// Section lists the pairs of pages that are printed side by side, outermost first. 0 is a blank.
type Section struct {
	Spreads [][2]int `json:"spreads"`
}

func PlanSections(p struct {
	Pages, FoldsPerSheet int
	Binding              string
	RightToLeft          bool
}) ([]Section, error) {
	pages := make([]int, ceilDiv(p.Pages, 4)*4)
	for i := range p.Pages {
		pages[i] = i + 1
	}
	perSection := min(2<<cmp.Or(p.FoldsPerSheet, 3), len(pages))
	if p.Binding == "saddle" {
		if len(pages) > 64 {
			return nil, errors.New("too thick to staple")
		}
		perSection = len(pages)
	}
	var sections []Section
	for len(pages) > 0 {
		n := min(perSection, len(pages))
		spreads := make([][2]int, n/2)
		for i := range spreads {
			spreads[i] = [2]int{pages[n-1-i], pages[i]}
			if i%2 == 1 {
				spreads[i] = [2]int{pages[i], pages[n-1-i]}
			}
		}
		if p.RightToLeft {
			count := len(spreads)
			if bug["short-section"] {
				count = perSection / 2
			}
			for i := range count {
				spreads[i][0], spreads[i][1] = spreads[i][1], spreads[i][0]
			}
		}
		sections = append(sections, Section{spreads})
		pages = pages[n:]
	}
	return sections, nil
}

// parseWeight gives grams per square metre. American text weights come in pounds.
func parseWeight(text string) (int, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits, pounds := strings.CutSuffix(text, "lb")
	if !pounds {
		digits = strings.TrimSuffix(text, "gsm")
	}
	n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 16)
	if err != nil {
		return 0, errors.New("a weight is a whole number of gsm or lb")
	}
	gsm := int(n)
	if pounds {
		gsm = gsm * 148 / 100
	}
	if gsm < 60 || gsm > 400 {
		return 0, errors.New("we print on 60 to 400 gsm")
	}
	return gsm, nil
}

// Microns for each 100 gsm, for papers up to each weight.
var (
	weightBands = []int{90, 130, 200, 280, 380}
	bulkOfBand  = []int{125, 105, 100, 110, 120}
)

type Spine struct {
	GSM   int     `json:"gsm"`
	Width float64 `json:"widthMm"`
}

func SpineWidth(p struct {
	Pages int
	Paper string
}) (Spine, error) {
	gsm, err := parseWeight(p.Paper)
	if err != nil {
		return Spine{}, err
	}
	band := sort.SearchInts(weightBands, gsm)
	if !bug["heavy-board"] {
		band = min(band, len(weightBands)-1)
	}
	microns := ceilDiv(p.Pages, 2) * gsm * bulkOfBand[band] / 100
	return Spine{GSM: gsm, Width: float64(microns) / 1000}, nil
}
