/* The sweep: the deterministic variants of one step, which every run tries before random changes.
 */
#ifndef SEAM_SEARCH_SWEEP_SWEEP_H
#define SEAM_SEARCH_SWEEP_SWEEP_H

#include "search/generate/draft.h"

typedef enum {
    SEAM_SWEEP_ON,
    SEAM_SWEEP_COSTLY, /* that variant brought the target down; a few of these end its group */
    SEAM_SWEEP_STOP,
} seam_sweep_verdict;

/* Where the variants go. */
typedef struct {
    /* `name` says what is varied: "amount=255", "after-Account.close". */
    seam_sweep_verdict (*take)(void *context, const seam_conversation *variant, const char *name);
    void *context;
} seam_sweeper;

/* Every method gets the quick pass before any gets the thorough one, which adds the rest. */
typedef enum { SEAM_SWEEP_QUICK, SEAM_SWEEP_THOROUGH } seam_sweep_pass;

/* These take a draft with no randomness. */

/* Adds a typical call of the method, after the calls that it needs, and leaves `position` on it.
 * False if there is no way to the method. */
bool seam_sweep_baseline(seam_draft *draft, const seam_method *method);

/* Varies the values of the step at `position`. */
void seam_sweep(const seam_draft *draft, seam_sweep_pass pass, seam_sweeper sweeper);

/* Only the two or three values of each field that break the most. */
void seam_sweep_sharpest(const seam_draft *draft, seam_sweeper sweeper);

/* Sets each parameter of that call, at any depth, on and just past each of its bounds, and keeps
 * the rest of the call valid. */
void seam_sweep_bounds(const seam_draft *draft, seam_sweeper sweeper);

/* Varies the timing of the call at `position`, and releases each object before it. */
void seam_sweep_timing(const seam_draft *draft, seam_sweeper sweeper);

/* Puts a call of each neighbouring method before that call. */
void seam_sweep_predecessors(const seam_draft *draft, seam_sweeper sweeper);

/* For a last call that waits: makes each other call of its object once it has been cancelled, and
 * while two of it wait. */
void seam_sweep_wakers(const seam_draft *draft, seam_sweeper sweeper);

/* Where that call relates two things of one kind, relates them both ways round. */
void seam_sweep_cycles(const seam_draft *draft, seam_sweeper sweeper);

/* Where that call has a mask, sends each path with and without the part that it leads into, for an
 * object that was made with and without that part. */
void seam_sweep_masks(const seam_draft *draft, seam_sweeper sweeper);

/* Puts each date of that call at either end of the calendar, with large numbers beside it. */
void seam_sweep_calendar(const seam_draft *draft, seam_sweeper sweeper);

/* Makes that call a few hundred times. */
void seam_sweep_long_run(const seam_draft *draft, seam_sweeper sweeper);

/* The few variants that are likeliest to turn a refusal into a success: each id in each field, and
 * each optional field left out. */
void seam_sweep_access(const seam_draft *draft, seam_sweeper sweeper);

/* Varies how Seam behaves on the calls that `rule` is for: it throws, stalls, calls back in,
 * leaves. */
void seam_sweep_actions(const seam_draft *draft, seam_rule rule, seam_sweeper sweeper);

/* The two likeliest of those: Seam throws; or it stalls, cancels its own call and calls again. */
void seam_sweep_refusal(const seam_draft *draft, seam_rule rule, seam_sweeper sweeper);

/* Varies what Seam returns to those calls. */
void seam_sweep_callback(const seam_draft *draft, seam_rule rule, seam_sweep_pass pass,
                         seam_sweeper sweeper);

/* Each of the schema's raw frames, and then a call, to show that the target still serves. */
void seam_sweep_raw(const seam_draft *draft, seam_sweeper sweeper);

/* Sets each field of the conversation to its extremes, keeping the steps after it, since a value
 * often does its harm in a later call. `done` remembers which fields have met which last method. */
void seam_sweep_extremes(const seam_draft *draft, seam_map *done, seam_sweeper sweeper);

#endif
