package main

import (
	"fmt"
	"slices"
)

type Stage string

const (
	Prepress   Stage = "prepress"
	OnProof    Stage = "on proof"
	Approved   Stage = "approved"
	Queued     Stage = "queued"
	Printed    Stage = "printed"
	Dispatched Stage = "dispatched"
	Cancelled  Stage = "cancelled"
)

type Proof struct {
	Revision int  `json:"revision"`
	HardCopy bool `json:"hardCopy"`
}

type Job struct {
	ID         string `json:"id"`
	CustomerID string `json:"customerId"`
	Due        string `json:"due,omitempty"`
	Stage      Stage  `json:"stage"`
	Artwork    string `json:"artwork,omitempty"`
	Revision   int    `json:"revision"`
	// Proof is the one that the customer has yet to answer.
	Proof   *Proof   `json:"proof,omitempty"`
	Remarks []string `json:"remarks,omitempty"`
	Press   string   `json:"press,omitempty"`
	Sent    int      `json:"copiesSent"`
	quote   *Quote
}

// jobAt finds a job, which must be at one of the stages.
func (s *Shop) jobAt(id string, stages ...Stage) (*Job, error) {
	job, err := find(s.jobs, "job", id)
	if err == nil && !slices.Contains(stages, job.Stage) {
		return nil, fmt.Errorf("not while the job's stage is %q", job.Stage)
	}
	return job, err
}

func (s *Shop) GetJob(p struct{ JobID string }) (Job, error) {
	job, err := find(s.jobs, "job", p.JobID)
	if err != nil {
		return Job{}, err
	}
	return *job, nil
}

// ReplaceArtwork voids any proof or approval, since those were for the old file.
func (s *Shop) ReplaceArtwork(p struct{ JobID, File string }) (Job, error) {
	job, err := s.jobAt(p.JobID, Prepress, OnProof, Approved)
	if err != nil {
		return Job{}, err
	}
	job.Artwork, job.Proof = p.File, nil
	job.Revision++
	if job.Stage == Approved || !bug["withdrawn-proof"] {
		job.Stage = Prepress
	}
	return *job, nil
}

func (s *Shop) SendProof(p struct {
	JobID    string
	HardCopy bool
}) (Job, error) {
	job, err := s.jobAt(p.JobID, Prepress)
	if err != nil {
		return Job{}, err
	}
	job.Stage, job.Proof = OnProof, &Proof{Revision: job.Revision, HardCopy: p.HardCopy}
	return *job, nil
}

func (s *Shop) AnswerProof(p struct {
	JobID, Remark string
	Approved      bool
}) (Job, error) {
	job, err := s.jobAt(p.JobID, OnProof)
	if err != nil {
		return Job{}, err
	}
	next, verdict := Prepress, "rejected"
	if p.Approved {
		next, verdict = Approved, "approved"
	}
	remark := fmt.Sprintf("revision %d %s", job.Proof.Revision, verdict)
	if p.Remark != "" {
		remark += ": " + p.Remark
	}
	job.Stage, job.Proof, job.Remarks = next, nil, append(job.Remarks, remark)
	return *job, nil
}

func (s *Shop) CancelJob(p struct{ JobID string }) (Job, error) {
	job, err := s.jobAt(p.JobID, Prepress, OnProof, Approved, Queued)
	if err != nil {
		return Job{}, err
	}
	s.unqueue(job)
	job.Stage, job.Proof = Cancelled, nil
	s.customers[job.CustomerID].Owed -= job.quote.Total
	return *job, nil
}
