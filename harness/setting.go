package harness

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/snapshot"
)

// A setting is one key of a T. Files and flags both give its value as text, so
// they accept the same forms and get the same messages.
type setting[T any] struct {
	key  string
	kind string // of value, for a flag's help
	help string
	set  func(to *T, text string) error // the error says what form is wanted
}

func (s setting[T]) apply(to *T, name, text string) error {
	switch err := s.set(to, typed.Plain(text)); {
	case errors.Is(err, typed.ErrAmbiguous):
		return fmt.Errorf("%s: %w", name, err)
	case err != nil:
		return fmt.Errorf("%s wants %w, not %q", name, err, text)
	}
	return nil
}

func findSetting[T any](settings []setting[T], key string) (setting[T], bool) {
	i := slices.IndexFunc(settings, func(s setting[T]) bool { return typed.Name(s.key) == typed.Name(key) })
	if i < 0 {
		return setting[T]{}, false
	}
	return settings[i], true
}

var matchSettings = []setting[Scenario]{
	{"game", "NAME", "the game to play", func(s *Scenario, text string) error {
		s.Game = text
		return nil
	}},
	{"model", "NAME", "rollback, or server for a host that decides", func(s *Scenario, text string) error {
		if s.Model = Model(strings.ToLower(text)); s.Model != Rollback && s.Model != Server {
			return errors.New("rollback or server")
		}
		return nil
	}},
	{"players", "N", "the number of players", func(s *Scenario, text string) error {
		return whole(&s.Players, text, 1, snapshot.MaxSeats)
	}},
	{"spectators", "N", "the number of spectators", func(s *Scenario, text string) error {
		return whole(&s.Spectators, text, 0, session.MaxSpectators)
	}},
	{"frames", "N", "the length of the match", func(s *Scenario, text string) error {
		return whole(&s.Frames, text, 1, maxFrames)
	}},
	{"seed", "N", "the seed of all that is random", func(s *Scenario, text string) (err error) {
		if text, err = typed.Whole(text); errors.Is(err, typed.ErrAmbiguous) {
			return err
		}
		if s.Seed, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New("a whole number, 0 or more")
		}
		return nil
	}},
	{"window", "N", "the deepest rollback, in frames; 0 is lockstep", func(s *Scenario, text string) error {
		return whole(&s.Window, text, 0, session.MaxWindow)
	}},
	{"delay", "N", "the input delay, in frames", func(s *Scenario, text string) error {
		return whole(&s.Delay, text, 0, session.MaxDelay)
	}},
	{"timeout", "TIME", "the silence after which a peer is given up", func(s *Scenario, text string) error {
		return duration(&s.Timeout, text, time.Millisecond, session.MaxTimeout)
	}},
	{"recover", "bool", "play on after a desync", func(s *Scenario, text string) error { return truth(&s.Recover, text) }},
	{"save_every", "N", "save and hash only every Nth frame", func(s *Scenario, text string) error {
		return whole(&s.SaveEvery, text, 1, session.MaxSaveEvery)
	}},
	{"auto_delay", "N", "the most input delay to choose from the latency; 0 is off", func(s *Scenario, text string) error {
		return whole(&s.AutoDelay, text, 0, session.MaxDelay)
	}},
	{"batch", "N", "the frames of input that a client sends together", func(s *Scenario, text string) error {
		return whole(&s.Batch, text, 1, reconcile.MaxBatch)
	}},
	{"interval", "N", "the frames between a host's results", func(s *Scenario, text string) error {
		return whole(&s.Interval, text, 1, reconcile.MaxBatch)
	}},
	{"lead", "N", "the most frames by which a client may lead its host", func(s *Scenario, text string) error {
		return whole(&s.Lead, text, 1, reconcile.MaxLead)
	}},
}

var netSettings = []setting[Scenario]{
	{"rtt", "TIME", "the round trip", func(s *Scenario, text string) error {
		err := duration(&s.Net.Delay, text, 0, time.Minute)
		s.Net.Delay /= 2
		return err
	}},
	{"jitter", "TIME", "plus or minus, each way", func(s *Scenario, text string) error {
		return duration(&s.Net.Jitter, text, 0, time.Minute)
	}},
	{"loss", "SHARE", "of datagrams lost, each way", func(s *Scenario, text string) error {
		return share(&s.Net.Loss, text)
	}},
	{"burst", "N", "the mean length of a run of losses", func(s *Scenario, text string) error {
		return number(&s.Net.Burst, text, 1, 1000)
	}},
	{"duplicate", "SHARE", "of datagrams that arrive twice", func(s *Scenario, text string) error {
		return share(&s.Net.Duplicate, text)
	}},
	{"reorder", "SHARE", "of datagrams that later ones overtake", func(s *Scenario, text string) error {
		return share(&s.Net.Reorder, text)
	}},
}

var faultSettings = []setting[Fault]{
	{key: "at", set: func(f *Fault, text string) error { return whole(&f.At, text, 0, maxFrames) }},
	{key: "do", set: func(f *Fault, text string) error {
		f.Do = Action(strings.ToLower(text))
		return nil
	}},
	{key: "peer", set: func(f *Fault, text string) error { return whole(&f.Peer, text, 0, maxPeers-1) }},
	{key: "to", set: func(f *Fault, text string) error {
		f.To = new(int)
		return whole(f.To, text, 0, maxPeers-1)
	}},
	{key: "for", set: func(f *Fault, text string) error { return duration(&f.For, text, time.Millisecond, time.Hour) }},
	{key: "value", set: func(f *Fault, text string) error { return number(&f.Value, strings.TrimSuffix(text, "%"), -50, 100) }},
}

var expectSettings = []setting[Expect]{
	{key: "finished", set: func(e *Expect, text string) error {
		e.Finished = []int{}
		for item := range strings.FieldsSeq(strings.Trim(text, "[]")) {
			peer, err := strconv.Atoi(item)
			if err != nil {
				return errors.New("a list of peers, such as [0, 1]")
			}
			e.Finished = append(e.Finished, peer)
		}
		return nil
	}},
	{key: "desync", set: func(e *Expect, text string) error {
		e.Desync = new(bool)
		return truth(e.Desync, text)
	}},
	{key: "explained", set: func(e *Expect, text string) error { return truth(&e.Explained, text) }},
	{key: "max_stalled", set: func(e *Expect, text string) error {
		e.MaxStalled = new(float64)
		return share(e.MaxStalled, text)
	}},
	{key: "max_rollback_gap", set: func(e *Expect, text string) error {
		e.MaxRollbackGap = new(float64)
		return number(e.MaxRollbackGap, text, 0, session.MaxWindow)
	}},
}

func truth(to *bool, text string) error {
	var ok bool
	if *to, ok = typed.Truth(text); !ok {
		return errors.New("true or false")
	}
	return nil
}

func whole(to *int, text string, least, most int) (err error) {
	if text, err = typed.Whole(text); errors.Is(err, typed.ErrAmbiguous) {
		return err
	}
	if *to, err = strconv.Atoi(text); err != nil || *to < least || *to > most {
		return fmt.Errorf("a whole number from %d to %d", least, most)
	}
	return nil
}

func number(to *float64, text string, least, most float64) (err error) {
	if text, err = typed.Decimal(text, typed.Point); errors.Is(err, typed.ErrAmbiguous) {
		return err
	}
	if *to, err = strconv.ParseFloat(text, 64); err != nil || *to < least || *to > most {
		return fmt.Errorf("a number from %v to %v", least, most)
	}
	return nil
}

func share(to *float64, text string) error {
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		// Moving the point in the text gives "7%" the very bits of 0.07.
		text = strings.TrimSpace(percent) + "e-2"
	}
	if number(to, text, 0, 1) != nil {
		return errors.New(`a share from 0 to 1, such as 0.1, or a percentage, such as "10%"`)
	}
	return nil
}

func duration(to *time.Duration, text string, least, most time.Duration) (err error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if unit := strings.IndexFunc(text, unicode.IsLetter); unit > 0 {
		amount, err := typed.Decimal(text[:unit], typed.Point)
		if errors.Is(err, typed.ErrAmbiguous) {
			return err
		}
		text = amount + text[unit:]
	}
	if *to, err = time.ParseDuration(text); err != nil {
		return errors.New(`a time with its unit, such as "100ms" or "2s"`)
	}
	if *to < least || *to > most {
		return fmt.Errorf("a time from %v to %v", least, most)
	}
	return nil
}
