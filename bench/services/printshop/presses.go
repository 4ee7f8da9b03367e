package main

import (
	"errors"
	"fmt"
	"slices"
)

type Press struct {
	sheetsPerHour int
	makeReady     int // minutes before each job
	queue         []*Job
	runs, sheets  int
}

func (s *Shop) unqueue(job *Job) {
	if press := s.presses[job.Press]; press != nil {
		press.queue = slices.DeleteFunc(press.queue, func(other *Job) bool { return other == job })
	}
	job.Press = ""
}

// ScheduleJob also moves a queued job. Rush work goes ahead of all but other rush work.
func (s *Shop) ScheduleJob(p struct{ JobID, Press string }) (Job, error) {
	job, err := s.jobAt(p.JobID, Approved, Queued)
	if err != nil {
		return Job{}, err
	}
	if p.Press == "digital" && s.stocks[job.quote.StockID].Sheet != pressSheets["SRA3"] {
		return Job{}, errors.New("the digital press takes only SRA3")
	}
	s.unqueue(job)
	press := s.presses[p.Press]
	place := len(press.queue)
	for job.quote.Rush && place > 0 && !press.queue[place-1].quote.Rush {
		place--
	}
	press.queue = slices.Insert(press.queue, place, job)
	job.Stage, job.Press = Queued, p.Press
	return *job, nil
}

func (s *Shop) RunPress(p struct {
	Press   string
	Spoiled int
}) (Job, error) {
	press := s.presses[p.Press]
	if len(press.queue) == 0 {
		return Job{}, errors.New("nothing is queued")
	}
	job := press.queue[0]
	stock := s.stocks[job.quote.StockID]
	used := job.quote.Layout.Sheets + p.Spoiled
	if used > stock.OnHand {
		return Job{}, fmt.Errorf("%s is short by %d sheets", stock.ID, used-stock.OnHand)
	}
	stock.OnHand -= used
	press.queue = press.queue[1:]
	press.runs++
	press.sheets += used
	job.Stage = Printed
	return *job, nil
}

type PressReport struct {
	Queue      []string `json:"queue"`
	Minutes    int      `json:"minutesQueued"`
	Runs       int      `json:"runs"`
	AverageRun int      `json:"averageSheets"`
}

func (s *Shop) PressStatus(p struct{ Press string }) (PressReport, error) {
	press := s.presses[p.Press]
	report := PressReport{Queue: []string{}, Runs: press.runs}
	for _, job := range press.queue {
		report.Queue = append(report.Queue, job.ID)
		report.Minutes += press.makeReady + ceilDiv(job.quote.Layout.Sheets*60, press.sheetsPerHour)
	}
	if press.runs > 0 || bug["idle-press"] {
		report.AverageRun = press.sheets / press.runs
	}
	return report, nil
}
