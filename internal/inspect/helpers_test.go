package inspect_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/inspect"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

type (
	stick struct{ X int8 }
	chat  struct{ Text string }
	pos   struct{ X, Y int32 }
	sign  struct{ Text sim.String[[96]byte] }

	// In a later version, X is wider and Z is new.
	laterPos struct {
		Z    bool
		X, Y int64
	}
)

// A run is one machine's play of a small game, in which walkers follow seat 0's stick.
type run struct {
	game, column, text string // names, and what is said and written
	walkers, players   int
	seed               uint64
	later              bool // the next version of the game

	from, frames, keyframes int
	bugAt                   int  // the first frame that the system "drift" gets wrong
	bugAll                  bool // for every walker, and not just the second
	slipAt                  int  // the step in which seat 1 gives another input
	awayFrom, awayTo        int  // the steps that seat 1 misses
	recoverAt               int
}

// A record is what a run left.
type record struct {
	manifest      snapshot.Manifest
	log           []byte
	before, state []byte // of the last two frames
	account       desync.Account
}

func (r run) play(t testing.TB) record {
	rules := sim.NewRules(cmp.Or(r.game, "walk"), 1)
	inputs, chats, signs := sim.Input[stick](rules), sim.Command[chat](rules), sim.Resource[sign](rules)
	place, move := declareWalkers(rules, cmp.Or(r.column, "Pos"), r.later)
	game := &sim.Game{Rules: rules, Start: func(f *sim.Frame) {
		for range cmp.Or(r.walkers, 3) {
			place(f, f.Spawn())
		}
	}, Systems: []sim.System{
		func(f *sim.Frame) { move(f, func(int) (int32, int32) { return int32(inputs.Of(f, 0).X), 0 }) },
		func(f *sim.Frame) {
			if r.bugAt == 0 || f.Frame()+1 < r.bugAt {
				return
			}
			move(f, func(i int) (dx, dy int32) {
				if r.bugAll || i == 1 {
					dy = 7
				}
				return 0, dy
			})
			if r.text != "" {
				signs.Mut(f).Text.Set(r.text)
			}
		},
	}}
	world, err := sim.NewWorld(game, sim.Config{Players: cmp.Or(r.players, 2), Seed: r.seed})
	require.NoError(t, err)

	var log bytes.Buffer
	out, frames := record{manifest: world.Manifest()}, cmp.Or(r.frames, 20)
	writer := replay.NewWriter(&log, world, replay.Options{Keyframes: cmp.Or(r.keyframes, 10)})
	require.NoError(t, world.Save(0))
	for frame := range frames {
		if frame == r.from {
			writer.Begin(frame, world.Hash(0), 0)
		}
		if frame == frames-1 {
			out.before = world.Encode(0)
			backstage.Of(world).Trace(trace.Options{Budget: 1 << 30})
		}
		seats := world.Input().NewSeats(out.manifest.Players)
		inputs.Set(&seats[0], stick{int8(frame%3 + 1)})
		if seats[1].Present = frame < r.awayFrom || frame >= r.awayTo; r.slipAt > 0 && frame == r.slipAt {
			inputs.Set(&seats[1], stick{-5})
		}
		if frame == frames-1 {
			require.NoError(t, chats.Send(&seats[0], chat{cmp.Or(r.text, "gg")}))
		}
		world.Advance(seats)
		require.NoError(t, world.Save(0))
		if frame+1 == r.recoverAt {
			writer.Recover(0)
		}
		if frame >= r.from {
			writer.Record(seats, world.Hash(0), 0)
		}
	}
	writer.Finish(snapshot.Value{})
	require.NoError(t, writer.Close())
	out.log, out.state, out.account = log.Bytes(), world.Encode(0), desync.AccountOf("", world, frames-1, frames, 0)
	out.account.Systems = []string{"walk", "drift"}
	return out
}

type mover func(f *sim.Frame, by func(walker int) (dx, dy int32))

func declareWalkers(rules *sim.Rules, name string, later bool) (place func(*sim.Frame, sim.Entity), move mover) {
	if later {
		return walkersOf(sim.Component[laterPos](rules, sim.Named(name)), func(p *laterPos, dx, dy int32) { p.X, p.Y = p.X+int64(dx), p.Y+int64(dy) })
	}
	return walkersOf(sim.Component[pos](rules, sim.Named(name)), func(p *pos, dx, dy int32) { p.X, p.Y = p.X+dx, p.Y+dy })
}

func walkersOf[T any](column *sim.ComponentHandle[T], shift func(*T, int32, int32)) (func(*sim.Frame, sim.Entity), mover) {
	return func(f *sim.Frame, e sim.Entity) { column.Set(f, e, *new(T)) },
		func(f *sim.Frame, by func(int) (int32, int32)) {
			for e, p := range column.Edit(f) {
				dx, dy := by(e.Index())
				shift(p, dx, dy)
			}
		}
}

// desynced returns seat 0's report of a match whose last frame seat 1 got wrong.
func (r run) desynced(t testing.TB) *desync.Report {
	r.frames = cmp.Or(r.frames, 20)
	good := r.play(t)
	r.bugAt = r.frames
	bad := r.play(t)
	report := &desync.Report{Manifest: good.manifest, Log: good.log, Before: good.before, BeforeFrame: r.frames - 1}
	for seat, a := range []desync.Account{good.account, bad.account} {
		a.Name, a.Seats, a.Timeline = "seat "+string(rune('0'+seat)), []int{seat}, timeline(r.frames, seat, good.manifest.Players)
		report.Accounts = append(report.Accounts, a)
	}
	report.Diagnose(nil)
	return report
}

// timeline confirms a frame at tick 500 plus lag, and runs on for long after.
func timeline(frame, lag, players int) (moments []session.Moment) {
	for tick := 100; tick < 1100; tick++ {
		m := session.Moment{Tick: tick, Confirmed: max(0, frame+tick-500-lag), Stalled: tick == 501, Skipped: tick == 502}
		if m.Frame = m.Confirmed + 4; tick == 499 {
			m.Rollback = 3
		}
		for range players {
			m.Arrived = append(m.Arrived, m.Confirmed)
		}
		moments = append(moments, m)
	}
	return moments
}

// alone returns the report as one peer has it if it heard only the others' hashes.
func alone(r *desync.Report, author int) *desync.Report {
	own := *r
	own.Author, own.Accounts = author, nil
	for i, a := range r.Accounts {
		if i != author {
			a = desync.Account{Name: a.Name, Seats: a.Seats, Frame: a.Frame, Hash: a.Hash}
		}
		own.Accounts = append(own.Accounts, a)
	}
	if author != 0 {
		own.Log = nil
	}
	own.Diagnose(nil)
	return &own
}

func encode(t testing.TB, r interface{ Encode() ([]byte, error) }) []byte {
	data, err := r.Encode()
	require.NoError(t, err)
	return data
}

func open(t testing.TB, name string, data []byte) *inspect.File {
	f, err := inspect.Open(name, bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	return f
}

var usual = inspect.Options{Limit: 20, Program: "retick"}

func at(frame int) inspect.Options {
	options := usual
	options.Frame = &frame
	return options
}

func inspected(t testing.TB, data []byte, options inspect.Options) *inspect.Inspection {
	in, err := inspect.Inspect(open(t, "file", data), options)
	require.NoError(t, err)
	return in
}

func diffed(t testing.TB, a, b []byte, options inspect.Options) *inspect.Comparison {
	c, err := inspect.Diff(open(t, "a", a), open(t, "b", b), options)
	require.NoError(t, err)
	return c
}

type result interface {
	WriteText(io.Writer)
	Page() ([]byte, error)
}

func textOf(r result) string {
	var text strings.Builder
	r.WriteText(&text)
	return text.String()
}

// says requires passages in a result's text, in order, and however they are spaced.
func says(t *testing.T, r result, passages ...string) {
	t.Helper()
	rest := strings.Join(strings.Fields(textOf(r)), " ")
	for _, passage := range passages {
		var found bool
		_, rest, found = strings.Cut(rest, passage)
		require.True(t, found, "%q is not in its place in:\n%s", passage, textOf(r))
	}
}

// jsonAt returns the part of a result's JSON at a path such as "log.seats".
func jsonAt(t *testing.T, r result, path string) string {
	data, err := json.Marshal(r)
	require.NoError(t, err)
	for key := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(data, &object))
		require.Contains(t, object, key)
		data = object[key]
	}
	return string(data)
}
