package main

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxGrams = 120_000

type Charity struct{ name string }

type Owner struct {
	id, name, address string
	charity           *Charity // set for those who foster
	pets              []*Pet
	holds             []*Stay // the stays that have a run set aside
	owed              int
}

type OwnerView struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Address string   `json:"address,omitempty"`
	Charity string   `json:"charity,omitempty"`
	PetIDs  []string `json:"petIds"`
	StayIDs []string `json:"stayIds"`
	Owed    int      `json:"owed"`
}

func (o *Owner) view() *OwnerView {
	v := &OwnerView{ID: o.id, Name: o.name, Address: o.address, Owed: o.owed, PetIDs: []string{}, StayIDs: []string{}}
	if o.charity != nil {
		v.Charity = o.charity.name
	}
	for _, pet := range o.pets {
		v.PetIDs = append(v.PetIDs, pet.ID)
	}
	for _, stay := range o.holds {
		v.StayIDs = append(v.StayIDs, stay.id)
	}
	return v
}

func (k *Kennel) AddOwner(p struct{ Name, Address, Charity string }) (*OwnerView, error) {
	if strings.TrimSpace(p.Name) == "" {
		return nil, errors.New("an owner needs a name")
	}
	owner := &Owner{name: p.Name, address: p.Address}
	if p.Charity != "" {
		owner.charity = &Charity{p.Charity}
	}
	owner.id = k.owners.add(owner)
	return owner.view(), nil
}

func (k *Kennel) GetOwner(p struct{ OwnerID string }) (*OwnerView, error) {
	owner, err := k.owners.get(p.OwnerID)
	if err != nil {
		return nil, err
	}
	return owner.view(), nil
}

type Pet struct {
	ID      string    `json:"id"`
	OwnerID string    `json:"ownerId"`
	Name    string    `json:"name"`
	Species string    `json:"species"`
	Grams   int       `json:"grams,omitempty"`
	Size    string    `json:"size"`
	Diet    *Diet     `json:"diet,omitempty"`
	Courses []*Course `json:"courses"`
	owner   *Owner
	stays   []*Stay
}

var weightPattern = regexp.MustCompile(`^(\d{1,6}(?:\.\d{1,3})?) ?(kg|g|lb)?$`)

var gramsPer = map[string]float64{"": 1000, "kg": 1000, "g": 1, "lb": 453.592}

func parseWeight(text string) (int, error) {
	match := weightPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return 0, errors.New("cannot read that weight")
	}
	amount, _ := strconv.ParseFloat(match[1], 64) // the pattern has vouched for it
	grams := int(amount*gramsPer[match[2]] + 0.5)
	if grams < 100 || grams > maxGrams {
		return 0, errors.New("we do not board animals of that weight")
	}
	return grams, nil
}

// The licence sets floor space by weight, in steps of 15 kg.
var sizeByBand = []string{"small", "medium", "large", "large", "large", "large", "large", "large"}

func sizeFor(grams int) string {
	band := grams / 15_000
	if !bug["top-weight"] {
		band = min(band, len(sizeByBand)-1)
	}
	return sizeByBand[band]
}

func (k *Kennel) AddPet(p struct{ OwnerID, Name, Species, Weight string }) (*Pet, error) {
	owner, err := k.owners.get(p.OwnerID)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(p.Name) == "" {
		return nil, errors.New("a pet needs a name")
	}
	pet := &Pet{OwnerID: owner.id, Name: p.Name, Species: p.Species, Size: "small", Courses: []*Course{}, owner: owner}
	if p.Weight != "" {
		if pet.Grams, err = parseWeight(p.Weight); err != nil {
			return nil, err
		}
		pet.Size = sizeFor(pet.Grams)
	}
	pet.ID = k.pets.add(pet)
	owner.pets = append(owner.pets, pet)
	return pet.snapshot(), nil
}

// snapshot copies what later calls change, since a batch is encoded only when it ends.
func (p *Pet) snapshot() *Pet {
	copied := *p
	copied.Courses = make([]*Course, len(p.Courses))
	for i, course := range p.Courses {
		copied.Courses[i] = course.snapshot()
	}
	return &copied
}

func (k *Kennel) GetPet(p struct{ PetID string }) (*Pet, error) {
	pet, err := k.pets.get(p.PetID)
	if err != nil {
		return nil, err
	}
	return pet.snapshot(), nil
}

func (k *Kennel) TransferPet(p struct{ PetID, OwnerID string }) (*Pet, error) {
	pet, err := k.pets.get(p.PetID)
	if err != nil {
		return nil, err
	}
	to, err := k.owners.get(p.OwnerID)
	if err != nil {
		return nil, err
	}
	from := pet.owner
	if to == from {
		return nil, errors.New("the pet is already theirs")
	}
	from.pets = without(from.pets, pet)
	to.pets = append(to.pets, pet)
	pet.owner, pet.OwnerID = to, to.id
	if !bug["rehomed-hold"] {
		for _, stay := range pet.stays {
			if slices.Contains(from.holds, stay) {
				from.holds = without(from.holds, stay)
				to.holds = append(to.holds, stay)
			}
		}
	}
	return pet.snapshot(), nil
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(each T) bool { return each == item })
}
