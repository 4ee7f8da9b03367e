package main

const (
	centsPerMetre = 320
	powerPerNight = 550
	// Offers need a stay of this many nights.
	offerMinimum = 3
)

// nightlyRate charges each metre or part of one.
func nightlyRate(lengthCm int) int { return (lengthCm + 99) / 100 * centsPerMetre }

type quoteParams struct {
	LengthCm, Nights, Month         int
	ClubMember, Regatta, ShorePower bool
}

type StayQuote struct {
	FreeNights        int `json:"freeNights"`
	TotalCents        int `json:"totalCents"`
	CentsPerPaidNight int `json:"centsPerPaidNight"`
}

func (p quoteParams) freeNights() int {
	if p.Nights < offerMinimum {
		return 0
	}
	free := p.Nights / 7
	if p.ClubMember {
		free++
	}
	if p.Month >= 11 || p.Month <= 2 {
		free++
	}
	if p.Regatta && p.LengthCm <= 1200 {
		free++
	}
	return free
}

func quoteStay(p quoteParams) (StayQuote, error) {
	rate, free := nightlyRate(p.LengthCm), p.freeNights()
	paid := p.Nights - free
	quote := StayQuote{FreeNights: free, TotalCents: paid * rate, CentsPerPaidNight: rate}
	if p.ShorePower {
		// Power is charged on free nights too.
		quote.TotalCents += p.Nights * powerPerNight
		if paid > 0 || bug("stacked-offers") {
			quote.CentsPerPaidNight = quote.TotalCents / paid
		}
	}
	return quote, nil
}
