package desync

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// DefaultBudget suits a game that is being played: it keeps the comparing in each step to
// about a tenth of a millisecond.
const DefaultBudget = 1 << 20

const (
	timelineTicks = 1024

	// A testimony may unpack to this much, beside its state.
	maxTestimonyIndex = 16 << 20
	maxTestimonyItems = 1 << 17
)

// A Witness watches one peer's match, and reports its first desync. It is a
// session.Witness, whose methods are for the session to call.
type Witness struct {
	world    *sim.World
	manifest snapshot.Manifest
	book     logbook
	timeline []session.Moment // a ring
	ticks    int

	report *Report // from the desync on, with the author's account alone
	hashes []uint64
	heard  []testimony
}

type testimony struct {
	seats []int
	data  []byte
}

// NewWitness returns a witness for one session of a world, and has the world trace its
// steps. While the size of the state times the number of systems is over budget, a
// report can show the field but not the system.
func NewWitness(world *sim.World, budget int) *Witness {
	backstage.Of(world).Trace(trace.Options{Budget: budget})
	return &Witness{world: world, manifest: world.Manifest(), book: logbook{world: world}}
}

// Begin starts the log.
func (w *Witness) Begin(frame int, hash uint64, slot int) { w.book.begin(frame, hash, slot) }

// Record adds to the log, up to the desync.
func (w *Witness) Record(seats []input.Seat, hash uint64, slot int) {
	if w.book.older != nil {
		w.book.record(seats, hash, slot)
	}
}

// Recover notes a recovery that this peer had no part in, as a spectator has not.
func (w *Witness) Recover(slot int) {
	for _, log := range []*volume{w.book.older, w.book.newer} {
		if log != nil {
			log.Recover(slot)
		}
	}
}

// Finish does nothing: the log is for a match that went wrong.
func (w *Witness) Finish(snapshot.Value) {}

// Observe keeps the latest ticks, up to the desync.
func (w *Witness) Observe(moment session.Moment) {
	if w.report != nil {
		return
	}
	if len(w.timeline) < timelineTicks {
		w.timeline = append(w.timeline, session.Moment{})
	}
	kept := &w.timeline[w.ticks%timelineTicks]
	moment.Arrived = append(kept.Arrived[:0], moment.Arrived...)
	*kept = moment
	w.ticks++
}

// Timeline returns the latest ticks, oldest first. They last until the next.
func (w *Witness) Timeline() []session.Moment {
	oldest := w.ticks % max(len(w.timeline), 1)
	return slices.Concat(w.timeline[oldest:], w.timeline[:oldest])
}

// Testify takes down this peer's account, and returns as much of it as fits.
func (w *Witness) Testify(d *session.Desync, seats, slots []int, limit int) []byte {
	final := w.book.frame
	slotOf := func(frame int) int {
		if i := frame - final; i >= 0 && i < len(slots) {
			return slots[i]
		}
		return -1
	}
	r := &Report{Manifest: w.manifest}
	for frame := final; frame < d.Frame; frame++ {
		if slotOf(frame) >= 0 {
			r.BeforeFrame = frame
		}
	}
	if slot := slotOf(r.BeforeFrame); slot >= 0 && r.BeforeFrame < d.Frame {
		r.Before = w.world.Encode(slot)
	}
	own := Account{Build: ThisBuild(), Frame: d.Frame, Systems: w.world.Game().SystemNames()}
	if slot := slotOf(d.Frame); slot >= 0 && r.Before != nil {
		own = AccountOf("", w.world, r.BeforeFrame, d.Frame, slot)
	}
	own.Name, own.Seats, own.Timeline = nameOf(seats), seats, w.Timeline()
	r.Accounts, r.Log = []Account{own}, w.book.close(min(d.Frame, final+len(slots)-1), slotOf)
	w.report, w.hashes = r, d.Hashes
	return shorten(own, r.Manifest, limit)
}

// shorten encodes an account, without its edits and then its state if it must.
func shorten(a Account, manifest snapshot.Manifest, limit int) []byte {
	edits := 0
	for _, step := range a.Steps.list {
		for _, e := range step.Edits {
			edits += 256 + 2*(len(e.Before)+len(e.After))
		}
	}
	fits := func() []byte {
		// Data that is this large would take long to pack, and hardly fit.
		if len(a.State) > 16*limit || a.Steps.list != nil && edits > maxTestimonyIndex/2 {
			return nil
		}
		if data, err := (&Report{Manifest: manifest, Accounts: []Account{a}}).Encode(); err == nil && len(data) <= limit {
			return data
		}
		return nil
	}
	data := fits()
	if data == nil {
		a.Steps.list = nil
		data = fits()
	}
	if data == nil {
		a.State = nil
		data = fits()
	}
	return data
}

// Hear keeps another peer's testimony, which is not read until Report.
func (w *Witness) Hear(seats []int, data []byte) {
	w.heard = slices.DeleteFunc(w.heard, func(t testimony) bool { return t.seats[0] == seats[0] })
	w.heard = append(w.heard, testimony{seats, bytes.Clone(data)})
}

// Report returns the report of the first desync, or nil if there has been none. The other
// peers' accounts take a round trip to come, and are all there once the session is done.
func (w *Witness) Report() *Report {
	if w.report == nil {
		return nil
	}
	r := *w.report
	own := r.Accounts[0]
	r.Accounts = []Account{own}
	for _, t := range w.heard {
		// A peer's word counts only for the hash that it gave to all.
		theirs, err := parse(t.data, limits{maxTestimonyIndex, maxTestimonyIndex + 2*int64(len(own.State)+len(r.Before)) + 1<<20, maxTestimonyItems})
		if err != nil || r.Manifest.Compare(theirs.Manifest, "") != nil {
			continue
		}
		if a := theirs.Accounts[0]; a.Frame == own.Frame && uint64(a.Hash) == w.hashes[t.seats[0]] {
			a.Name, a.Seats = nameOf(t.seats), t.seats
			r.Accounts = append(r.Accounts, a)
		}
	}
	for seat, hash := range w.hashes {
		if hash != 0 && !slices.ContainsFunc(r.Accounts, func(a Account) bool { return slices.Contains(a.Seats, seat) }) {
			r.Accounts = append(r.Accounts, Account{Name: nameOf([]int{seat}), Seats: []int{seat}, Frame: own.Frame, Hash: Hash(hash)})
		}
	}
	slices.SortStableFunc(r.Accounts, func(a, b Account) int { return a.lowestSeat() - b.lowestSeat() })
	r.Author = slices.IndexFunc(r.Accounts, func(a Account) bool { return a.Name == own.Name })
	r.Diagnose(w.world.Game())
	return &r
}

// LogThrough ends the witness's log with the step from a frame, and returns it. The steps
// that were not final have the inputs with which they last ran, and no hashes. So after a
// *sim.Panic, it gives a log that leads to that.
func (w *Witness) LogThrough(frame int) []byte {
	return w.book.close(frame+1, func(int) int { return -1 })
}

func (a *Account) lowestSeat() int {
	if len(a.Seats) == 0 {
		return snapshot.MaxSeats
	}
	return a.Seats[0]
}

func nameOf(seats []int) string {
	switch len(seats) {
	case 0:
		return "a spectator"
	case 1:
		return fmt.Sprint("seat ", seats[0])
	}
	return "seats " + strings.ReplaceAll(strings.Trim(fmt.Sprint(seats), "[]"), " ", ", ")
}
