package main

import "fmt"

// A register keeps one kind of record, by id and in order of entry.
type register[T any] struct {
	kind string
	byID map[string]*T
	all  []*T
}

func newRegister[T any](kind string) *register[T] {
	return &register[T]{kind: kind, byID: map[string]*T{}}
}

// add enters a record and returns its id.
func (r *register[T]) add(record *T) string {
	r.all = append(r.all, record)
	id := fmt.Sprintf("%s-%d", r.kind, len(r.all))
	r.byID[id] = record
	return id
}

func (r *register[T]) find(id string) (*T, error) {
	record, ok := r.byID[id]
	if !ok {
		return nil, fmt.Errorf("no such %s", r.kind)
	}
	return record, nil
}

// office is the whole state. Requests are served one at a time, so it needs no lock.
type office struct {
	berths *register[Berth]
	boats  *register[Boat]
	stays  *register[Stay]
	bills  *register[Bill]
	queue  []*Boat
	tanks  map[string]*tank
}

func newOffice() *office {
	return &office{
		berths: newRegister[Berth]("berth"),
		boats:  newRegister[Boat]("boat"),
		stays:  newRegister[Stay]("stay"),
		bills:  newRegister[Bill]("bill"),
		tanks: map[string]*tank{
			"diesel": {capacity: 8000, litres: 6000, centsPerLitre: 168},
			"petrol": {capacity: 3000, litres: 2000, centsPerLitre: 195},
		},
	}
}
