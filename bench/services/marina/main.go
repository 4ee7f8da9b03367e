// Marina is a JSON-RPC server, on standard input and output, for the office of a yacht harbour.
// Lengths are in centimetres and money is in cents.
package main

import (
	_ "embed"
	"flag"
	"os"

	"services/jsonrpc"
)

//go:embed openrpc.json
var openrpc []byte

var bugs = map[string]bool{}

func bug(name string) bool { return bugs[name] || bugs["all"] }

func main() {
	flag.Func("bug", "switch a planted bug on", func(name string) error { bugs[name] = true; return nil })
	flag.Parse()

	o := newOffice()
	s := jsonrpc.NewServer(openrpc)
	jsonrpc.Handle(s, "berth.add", o.addBerth)
	jsonrpc.Handle(s, "berth.list", o.listBerths)
	jsonrpc.Handle(s, "boat.register", o.registerBoat)
	jsonrpc.Handle(s, "boat.get", o.getBoat)
	jsonrpc.Handle(s, "boat.search", o.searchBoats)
	jsonrpc.Handle(s, "stay.quote", quoteStay)
	jsonrpc.Handle(s, "stay.checkIn", o.checkIn)
	jsonrpc.Handle(s, "stay.checkOut", o.checkOut)
	jsonrpc.Handle(s, "waitlist.join", o.joinWaitlist)
	jsonrpc.Handle(s, "waitlist.leave", o.leaveWaitlist)
	jsonrpc.Handle(s, "waitlist.list", o.listWaitlist)
	jsonrpc.Handle(s, "fuel.dip", o.dipTank)
	jsonrpc.Handle(s, "fuel.sell", o.sellFuel)
	jsonrpc.Handle(s, "bill.get", o.getBill)
	jsonrpc.Handle(s, "bill.pay", o.payBill)
	jsonrpc.Handle(s, "bill.refund", o.refundBill)
	jsonrpc.Handle(s, "yard.quoteLift", quoteLift)
	jsonrpc.Handle(s, "weather.advice", adviseOnWind)
	s.Serve(os.Stdin, os.Stdout)
}
