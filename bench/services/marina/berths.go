package main

type Berth struct {
	ID       string `json:"id"`
	Pontoon  string `json:"pontoon"`
	LengthCm int    `json:"lengthCm"`
	DepthCm  int    `json:"depthCm"`
	BoatID   string `json:"boatId,omitempty"`
	HeldFor  string `json:"heldFor,omitempty"`
}

const defaultDepthCm = 300

func (b *Berth) fits(boat *Boat) bool {
	return boat.LengthCm <= b.LengthCm && boat.DraftCm <= b.DepthCm
}

func (b *Berth) vacant() bool { return b.BoatID == "" && b.HeldFor == "" }

type addBerthParams struct {
	Pontoon  string
	LengthCm int
	DepthCm  int
}

func (o *office) addBerth(p addBerthParams) (Berth, error) {
	berth := &Berth{Pontoon: p.Pontoon, LengthCm: p.LengthCm, DepthCm: p.DepthCm}
	if berth.DepthCm == 0 {
		berth.DepthCm = defaultDepthCm
	}
	berth.ID = o.berths.add(berth)
	return *berth, nil
}

type listBerthsParams struct {
	VacantOnly    bool
	Offset, Limit int
}

type BerthPage struct {
	Berths []Berth `json:"berths"`
	Total  int     `json:"total"`
}

func (o *office) listBerths(p listBerthsParams) (BerthPage, error) {
	matching := []Berth{}
	for _, berth := range o.berths.all {
		if berth.vacant() || !p.VacantOnly {
			matching = append(matching, *berth)
		}
	}
	if p.Limit == 0 {
		p.Limit = 50
	}
	start, end := p.Offset, min(p.Offset+p.Limit, len(matching))
	if !bug("past-last-page") {
		start = min(start, end)
	}
	return BerthPage{Berths: matching[start:end], Total: len(matching)}, nil
}

// bestBerth is the berth held for the boat, or else the shortest vacant one that takes it, or nil.
func (o *office) bestBerth(boat *Boat) *Berth {
	if boat.OfferedBerthID != "" {
		return o.berths.byID[boat.OfferedBerthID]
	}
	var best *Berth
	for _, berth := range o.berths.all {
		if berth.vacant() && berth.fits(boat) && (best == nil || berth.LengthCm < best.LengthCm) {
			best = berth
		}
	}
	return best
}
