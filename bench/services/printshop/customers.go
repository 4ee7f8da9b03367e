package main

import (
	"errors"
	"strings"
)

type Credit struct {
	Limit int `json:"limitPence"`
	Days  int `json:"days"`
}

type Customer struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email,omitempty"`
	Trade bool   `json:"trade"`
	// Owed is negative for a customer who has paid ahead.
	Owed int `json:"owedPence"`
	// Credit is nil for a customer who pays before anything is printed.
	Credit *Credit `json:"credit,omitempty"`
}

func creditFor(terms string) (*Credit, error) {
	switch strings.ToLower(strings.TrimSpace(terms)) {
	case "", "net30":
		return &Credit{Limit: 2_000_000, Days: 30}, nil
	case "net60":
		return &Credit{Limit: 5_000_000, Days: 60}, nil
	case "proforma":
		return nil, nil
	}
	return nil, errors.New("we do not offer those terms")
}

// tidyEmail lowers the domain only, as the mailbox may be case-sensitive.
func tidyEmail(address string) (string, error) {
	if address == "" {
		return "", nil
	}
	parts := strings.Split(address, "@")
	if len(parts) > 2 || len(parts) < 2 && !bug["bare-email"] {
		return "", errors.New("an email address has one @")
	}
	mailbox, domain := parts[0], strings.ToLower(parts[1])
	if mailbox == "" || domain == "" {
		return "", errors.New("the email address is incomplete")
	}
	return mailbox + "@" + domain, nil
}

func (s *Shop) AddCustomer(p struct {
	Name, Email, Terms string
	Trade              bool
}) (Customer, error) {
	name := strings.TrimSpace(p.Name)
	if name == "" {
		return Customer{}, errors.New("a customer needs a name")
	}
	email, err := tidyEmail(p.Email)
	if err != nil {
		return Customer{}, err
	}
	credit, err := creditFor(p.Terms)
	if err != nil {
		return Customer{}, err
	}
	c := &Customer{ID: s.nextID("CUS"), Name: name, Email: email, Trade: p.Trade, Credit: credit}
	s.customers[c.ID] = c
	return *c, nil
}

func (s *Shop) GetCustomer(p struct{ CustomerID string }) (Customer, error) {
	c, err := find(s.customers, "customer", p.CustomerID)
	if err != nil {
		return Customer{}, err
	}
	return *c, nil
}

func (s *Shop) Pay(p struct {
	CustomerID string
	Pence      int
}) (Customer, error) {
	c, err := find(s.customers, "customer", p.CustomerID)
	if err != nil {
		return Customer{}, err
	}
	c.Owed -= p.Pence
	return *c, nil
}

// MergeCustomers folds an account that was opened twice into the one that stays.
func (s *Shop) MergeCustomers(p struct{ CustomerID, DuplicateID string }) (Customer, error) {
	kept, err := find(s.customers, "customer", p.CustomerID)
	if err != nil {
		return Customer{}, err
	}
	duplicate, err := find(s.customers, "customer", p.DuplicateID)
	if err != nil {
		return Customer{}, err
	}
	if kept == duplicate {
		return Customer{}, errors.New("an account cannot be merged with itself")
	}
	kept.Owed += duplicate.Owed
	if kept.Email == "" {
		kept.Email = duplicate.Email
	}
	for _, job := range s.jobs {
		if job.CustomerID == duplicate.ID {
			job.CustomerID = kept.ID
		}
	}
	if !bug["merged-quote"] {
		for _, quote := range s.quotes {
			if quote.CustomerID == duplicate.ID {
				quote.CustomerID = kept.ID
			}
		}
	}
	delete(s.customers, duplicate.ID)
	return *kept, nil
}

func (c *Customer) mayOwe(pence int) bool {
	if c.Credit == nil && !bug["proforma-credit"] {
		return pence <= 0
	}
	return pence <= c.Credit.Limit
}
