package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

const (
	respawnWait   millis = 1500
	respawnShield millis = 2000
)

func start(f *sim.Frame) {
	setup, spawns := TheSetup.Get(f), TheStage.Get(f).Spawns
	for seat := range f.Seats() {
		e := f.Spawn()
		Fighters.Set(f, e, Fighter{Seat: seat, NextClass: setup.Classes[seat]})
		Looks.Set(f, e, Look{})
		enter(f, e, spawns[int(seat)%len(spawns)])
	}
}

// enter puts a fighter on the stage, fresh but for its score.
func enter(f *sim.Frame, e sim.Entity, at fixed.Vec) {
	p := Fighters.Mut(f, e)
	*p = Fighter{
		Seat: p.Seat, Score: p.Score, Class: p.NextClass, NextClass: p.NextClass,
		Health: MaxHealth, Shield: respawnShield.steps(f), AirJump: true,
		Facing: Side(at.X.Greater(TheStage.Get(f).Bounds.Center().X)),
	}
	Bodies.Set(f, e, Body{Pos: at})
}

func switchClasses(f *sim.Frame) {
	for seat, command := range Switches.All(f) {
		for _, p := range Fighters.Edit(f) {
			// A modified client may ask for any class at all.
			if p.Seat == seat && command.Class < classCount {
				p.NextClass = command.Class
			}
		}
	}
}

func respawn(f *sim.Frame) {
	for e, r := range Respawns.Edit(f) {
		if r.Wait.tick() {
			spawns := TheStage.Get(f).Spawns
			Respawns.Remove(f, e)
			enter(f, e, spawns[f.Rand().IntN(len(spawns))])
		}
	}
}

// knockOut takes beaten and fallen fighters off the stage, and gives the points.
func knockOut(f *sim.Frame) {
	bounds := TheStage.Get(f).Bounds
	for e, row := range InPlay.All(f) {
		if row.A.Health > 0 && bounds.Contains(row.B.Pos) {
			continue
		}
		for _, p := range Fighters.Edit(f) {
			if row.A.Blame&(1<<p.Seat) != 0 {
				p.Score++
			}
		}
		KnockOuts.Emit(f, KnockOut{Seat: row.A.Seat, By: row.A.Blame})
		Bodies.Remove(f, e)
		Grounded.Remove(f, e)
		Empowered.Remove(f, e)
		Respawns.Set(f, e, Respawn{Wait: respawnWait.steps(f)})
	}
}

// crownWinner ends the match at the score limit. A tie plays on, since picking
// one of the leaders would favour a seat.
func crownWinner(f *sim.Frame) {
	best := TheSetup.Get(f).ScoreLimit
	if best <= 0 {
		return
	}
	var winner sim.Seat
	leaders := 0
	for _, p := range Fighters.All(f) {
		if p.Score > best {
			best, leaders = p.Score, 0
		}
		if p.Score == best {
			winner = p.Seat
			leaders++
		}
	}
	if leaders == 1 {
		Ending.End(f, Result{Winner: winner})
	}
}
