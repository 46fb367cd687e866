package simnet

import (
	"math/bits"
	"math/rand/v2"
	"time"
)

const (
	// holdBack is longer than a tick at 20 Hz, so that even a slow game sends
	// something that can overtake a held datagram.
	holdBack = 60 * time.Millisecond

	// minRetry makes loss delay messages even on a link without delay.
	minRetry = time.Millisecond

	// maxLostTries lets a message through a link that loses everything.
	maxLostTries = 32
)

// A chance is a probability in units of 2^-32.
type chance uint64

const certain chance = 1 << 32

// chanceOf scales by a power of two, which is exact, and adds nothing that a
// compiler could fuse with the product: every platform gets the same integer.
func chanceOf(p float64) chance { return chance(p * float64(certain)) }

// fates is one random stream, and the conditions as integers.
type fates struct {
	random        rand.PCG
	delay, jitter time.Duration

	loss, duplicate, reorder chance

	// Datagram loss is a Markov chain of two states, after Gilbert.
	lossAfterLoss, lossAfterDelivery, nextLoss chance
}

func newFates(c Conditions, seeds *rand.PCG) fates {
	loss := chanceOf(c.Loss)
	f := fates{
		delay:             c.Delay,
		jitter:            c.Jitter,
		loss:              loss,
		duplicate:         chanceOf(c.Duplicate),
		reorder:           chanceOf(c.Reorder),
		lossAfterLoss:     loss,
		lossAfterDelivery: loss,
		nextLoss:          loss,
	}
	f.random.Seed(seeds.Uint64(), seeds.Uint64())

	if c.Burst > 1 && loss > 0 && loss < certain {
		// In the long run as many bursts begin as end: begin*(1-loss) = end*loss.
		end := chanceOf(1 / c.Burst)
		begin := end * loss / (certain - loss)
		if begin > certain {
			begin, end = certain, (certain-loss)*certain/loss
		}
		f.lossAfterDelivery, f.lossAfterLoss = begin, certain-end
	}
	return f
}

func (f *fates) happens(c chance) bool {
	return c != 0 && chance(f.random.Uint64()>>32) < c
}

// datagramCopies returns how many times the next datagram arrives: 0, 1 or 2.
func (f *fates) datagramCopies() int {
	if f.happens(f.nextLoss) {
		f.nextLoss = f.lossAfterLoss
		return 0
	}
	f.nextLoss = f.lossAfterDelivery
	if f.happens(f.duplicate) {
		return 2
	}
	return 1
}

func (f *fates) datagramDelay() time.Duration {
	if f.happens(f.reorder) {
		return f.transit() + holdBack + 2*f.jitter
	}
	return f.transit()
}

func (f *fates) messageDelay() time.Duration {
	var lost time.Duration
	for lost < maxLostTries && f.happens(f.loss) {
		lost++
	}
	return lost*max(2*f.delay, minRetry) + f.transit()
}

func (f *fates) transit() time.Duration {
	if f.jitter == 0 {
		return f.delay
	}
	offset, _ := bits.Mul64(f.random.Uint64(), uint64(2*f.jitter+1))
	return max(0, f.delay-f.jitter+time.Duration(offset))
}
