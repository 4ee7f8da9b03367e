// Kennel keeps the front desk's books for a boarding kennel, over JSON-RPC on stdio.
// Days are numbered from 1, the day the server starts, and money is in pence.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"os"

	"services/jsonrpc"
)

//go:embed openrpc.json
var document []byte

// bug says which of the planted mistakes are switched on.
var bug = map[string]bool{
	"empty-wing":     false,
	"as-needed":      false,
	"foster-rate":    false,
	"top-weight":     false,
	"late-supper":    false,
	"pills-in-meals": false,
	"waiting-van":    false,
	"promoted-tab":   false,
	"usual-run":      false,
	"rehomed-hold":   false,
}

func plant(name string) error {
	if name == "all" {
		for each := range bug {
			bug[each] = true
		}
		return nil
	}
	if _, known := bug[name]; !known {
		return fmt.Errorf("no bug is called %q", name)
	}
	bug[name] = true
	return nil
}

// A register numbers its records. Nothing is ever struck out, so the count gives the next id.
type register[T any] struct {
	noun string
	rows map[string]*T
}

func newRegister[T any](noun string) register[T] {
	return register[T]{noun, map[string]*T{}}
}

func (r register[T]) add(row *T) string {
	id := fmt.Sprintf("%s-%d", r.noun, len(r.rows)+1)
	r.rows[id] = row
	return id
}

func (r register[T]) get(id string) (*T, error) {
	row, ok := r.rows[id]
	if !ok {
		return nil, fmt.Errorf("no such %s", r.noun)
	}
	return row, nil
}

type Kennel struct {
	today    int
	owners   register[Owner]
	pets     register[Pet]
	courses  register[Course]
	runs     register[Run]
	stays    register[Stay]
	invoices register[Invoice]
	corridor []*Run  // the runs in use, in the order that staff walk past them
	waiting  []*Stay // first come, first served
}

func main() {
	flag.Func("bug", "switch on the planted bug `NAME`, or all of them (repeatable)", plant)
	flag.Parse()

	k := &Kennel{
		today:    1,
		owners:   newRegister[Owner]("owner"),
		pets:     newRegister[Pet]("pet"),
		courses:  newRegister[Course]("course"),
		runs:     newRegister[Run]("run"),
		stays:    newRegister[Stay]("stay"),
		invoices: newRegister[Invoice]("invoice"),
	}
	server := jsonrpc.NewServer(document)
	jsonrpc.Handle(server, "owner.add", k.AddOwner)
	jsonrpc.Handle(server, "owner.get", k.GetOwner)
	jsonrpc.Handle(server, "pet.add", k.AddPet)
	jsonrpc.Handle(server, "pet.get", k.GetPet)
	jsonrpc.Handle(server, "pet.transfer", k.TransferPet)
	jsonrpc.Handle(server, "feeding.set", k.SetFeeding)
	jsonrpc.Handle(server, "medication.add", k.AddCourse)
	jsonrpc.Handle(server, "medication.give", k.GiveDose)
	jsonrpc.Handle(server, "run.add", k.AddRun)
	jsonrpc.Handle(server, "run.list", k.ListRuns)
	jsonrpc.Handle(server, "stay.book", k.Book)
	jsonrpc.Handle(server, "stay.get", k.GetStay)
	jsonrpc.Handle(server, "stay.cancel", k.Cancel)
	jsonrpc.Handle(server, "stay.checkIn", k.CheckIn)
	jsonrpc.Handle(server, "stay.move", k.Move)
	jsonrpc.Handle(server, "stay.checkOut", k.CheckOut)
	jsonrpc.Handle(server, "invoice.pay", k.Pay)
	jsonrpc.Handle(server, "day.close", k.CloseDay)
	server.Serve(os.Stdin, os.Stdout)
}
