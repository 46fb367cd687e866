package signal

import "time"

// A Rate is how much may be spent at once, and how fast that renews.
type Rate struct{ Burst, PerSecond int }

func (r Rate) renewal(amount int) time.Duration {
	return time.Duration(amount) * time.Second / time.Duration(r.PerSecond)
}

// An Allowance is what is left of a Rate. The zero value is whole.
type Allowance struct{ whole time.Time } // when it will be so again

// Left returns how much could be taken now.
func (a *Allowance) Left(r Rate, now time.Time) int {
	return r.Burst - int(max(a.whole.Sub(now), 0)*time.Duration(r.PerSecond)/time.Second)
}

// Take spends an amount, or reports false and spends nothing.
func (a *Allowance) Take(r Rate, amount int, now time.Time) bool {
	after := *a
	if after.Borrow(r, amount, now) > 0 {
		return false
	}
	*a = after
	return true
}

// Borrow spends an amount, and returns how long it will be until that was allowed.
func (a *Allowance) Borrow(r Rate, amount int, now time.Time) time.Duration {
	owed := max(a.whole.Sub(now), 0) + r.renewal(amount)
	a.whole = now.Add(owed)
	return max(owed-r.renewal(r.Burst), 0)
}
