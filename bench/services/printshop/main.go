// Printshop runs a small commercial printer's order book, over JSON-RPC on stdio.
// Lengths are in millimetres and money is in pence.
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
	"proforma-credit": false,
	"forces-post":     false,
	"gripper-margin":  false,
	"heavy-board":     false,
	"short-section":   false,
	"rush-rebate":     false,
	"withdrawn-proof": false,
	"merged-quote":    false,
	"idle-press":      false,
	"bare-email":      false,
}

func plant(name string) error {
	if _, known := bug[name]; !known && name != "all" {
		return fmt.Errorf("no bug is called %q", name)
	}
	for each := range bug {
		bug[each] = bug[each] || name == each || name == "all"
	}
	return nil
}

type Shop struct {
	customers map[string]*Customer
	stocks    map[string]*Stock
	quotes    map[string]*Quote
	jobs      map[string]*Job
	presses   map[string]*Press
	issued    map[string]int
}

func NewShop() *Shop {
	return &Shop{
		customers: map[string]*Customer{},
		stocks:    map[string]*Stock{},
		quotes:    map[string]*Quote{},
		jobs:      map[string]*Job{},
		issued:    map[string]int{},
		presses: map[string]*Press{
			"digital": {sheetsPerHour: 2400, makeReady: 2},
			"litho":   {sheetsPerHour: 12000, makeReady: 30},
		},
	}
}

func (s *Shop) nextID(prefix string) string {
	s.issued[prefix]++
	return fmt.Sprintf("%s-%04d", prefix, s.issued[prefix])
}

func find[T any](table map[string]*T, what, id string) (*T, error) {
	if row, ok := table[id]; ok {
		return row, nil
	}
	return nil, fmt.Errorf("no such %s", what)
}

func ceilDiv(a, b int) int {
	return (a + b - 1) / b
}

func main() {
	flag.Func("bug", "switch on the planted bug `NAME`, or all of them (repeatable)", plant)
	flag.Parse()

	shop := NewShop()
	server := jsonrpc.NewServer(document)
	jsonrpc.Handle(server, "customer.add", shop.AddCustomer)
	jsonrpc.Handle(server, "customer.get", shop.GetCustomer)
	jsonrpc.Handle(server, "customer.pay", shop.Pay)
	jsonrpc.Handle(server, "customer.merge", shop.MergeCustomers)
	jsonrpc.Handle(server, "stock.add", shop.AddStock)
	jsonrpc.Handle(server, "stock.receive", shop.ReceiveStock)
	jsonrpc.Handle(server, "stock.list", shop.ListStock)
	jsonrpc.Handle(server, "layout.plan", PlanLayout)
	jsonrpc.Handle(server, "layout.sections", PlanSections)
	jsonrpc.Handle(server, "layout.spine", SpineWidth)
	jsonrpc.Handle(server, "quote.create", shop.CreateQuote)
	jsonrpc.Handle(server, "quote.accept", shop.AcceptQuote)
	jsonrpc.Handle(server, "job.get", shop.GetJob)
	jsonrpc.Handle(server, "job.replaceArtwork", shop.ReplaceArtwork)
	jsonrpc.Handle(server, "job.schedule", shop.ScheduleJob)
	jsonrpc.Handle(server, "job.cancel", shop.CancelJob)
	jsonrpc.Handle(server, "proof.send", shop.SendProof)
	jsonrpc.Handle(server, "proof.answer", shop.AnswerProof)
	jsonrpc.Handle(server, "press.run", shop.RunPress)
	jsonrpc.Handle(server, "press.status", shop.PressStatus)
	jsonrpc.Handle(server, "delivery.estimate", EstimateDelivery)
	jsonrpc.Handle(server, "delivery.dispatch", shop.Dispatch)
	server.Serve(os.Stdin, os.Stdout)
}
