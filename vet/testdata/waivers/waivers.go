// Package waivers allows hazards, rightly and wrongly.
package waivers

import (
	"math/rand"
	"time"

	"github.com/retick/retick/sim"
)

var steps int //retick:allow global only a profiler reads it

var stamp = time.Now() //retick:allow clock it only names the trace

func allowed(*sim.Frame) time.Time {
	rand.Int() //retick:allow random on the line
	rand.Int() // want random

	//retick:allow random on the line above,
	// with a reason that goes on
	rand.Int()
	rand.Int() // want random

	time.Sleep(time.Duration(rand.Int())) //retick:allow clock,random both at once
	rand.Int()                            //retick:allow clock another hazard // want random

	documented()
	onlyHere()      //retick:allow random at the call
	alsoElsewhere() //retick:allow random at one of two calls
	alsoElsewhere()
	steps++
	return stamp
}

// documented is allowed as a whole.
//
//retick:allow random in a doc comment
func documented() {
	rand.Int()
	func() { rand.Int() }()
	time.Sleep(1) // want clock
}

func onlyHere() { rand.Int() }

func alsoElsewhere() { rand.Int() } // want random

func mistaken(*sim.Frame) {
	rand.Int() //retick:allow random // want random waiver
	rand.Int() //retick:allow luck it is no hazard // want random waiver
	rand.Int() //retick:allow // want random waiver
	rand.Int() // retick:allow random with a space // want random waiver
}
