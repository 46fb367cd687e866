package fixed

import (
	"math/bits"
	"runtime"
)

// quotient returns the low 64 bits of n * 2^32 / d, rounded down. Both of its
// ways are exact; only amd64 has an instruction for the first.
func quotient(n, d uint64) uint64 {
	if runtime.GOARCH == "amd64" {
		return dividedQuotient(n, d)
	}
	return guessedQuotient(n, d)
}

func dividedQuotient(n, d uint64) uint64 {
	hi := n >> fracBits
	if hi >= d {
		hi %= d
	}
	q, _ := bits.Div64(hi, n<<fracBits, d)
	return q
}

func guessedQuotient(n, d uint64) uint64 {
	// Within these bounds the guess is off by at most 3, so the remainder fits
	// an int64 and the bits of it that wrap away are not needed.
	if n>>20 >= d || (n|d)>>60 != 0 {
		return dividedQuotient(n, d)
	}
	divisor := int64(d)
	q := int64(float64(int64(n)) / float64(divisor) * one)
	rem := int64(n<<fracBits) - q*divisor
	for ; rem < 0; rem += divisor {
		q--
	}
	for ; rem >= divisor; rem -= divisor {
		q++
	}
	return uint64(q)
}
