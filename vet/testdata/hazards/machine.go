package hazards

import (
	crypto "crypto/rand"
	"fmt"
	"hash/maphash"
	"io"
	old "math/rand"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"github.com/retick/retick/sim"
)

func concurrency(_ *sim.Frame, c chan int, group *sync.WaitGroup) (sum int) {
	go func() {}()      // want goroutine
	group.Go(func() {}) // want goroutine
	c <- 1              // want goroutine
	sum += <-c          // want goroutine
	for n := range c {  // want goroutine
		sum += n
	}
	select { // want goroutine
	case <-c:
	default:
	}
	return sum
}

var now = time.Now

func clocks(_ *sim.Frame, start time.Time) bool {
	time.Sleep(time.Millisecond) // want clock
	start = time.Now()           // want clock
	if now().After(start) {      // want clock
		return false
	}
	return time.Since(start) > time.Second // want clock
}

func chance(_ *sim.Frame, data []byte) []any {
	crypto.Read(data)                // want random
	io.ReadFull(crypto.Reader, data) // want random
	return []any{
		old.Intn(6),                             // want random
		rand.N(6),                               // want random
		maphash.Bytes(maphash.MakeSeed(), data), // want maphash
	}
}

func addresses(_ *sim.Frame, u *unit) []any {
	return []any{
		uintptr(unsafe.Pointer(u)),   // want address
		unsafe.Sizeof(*u),            // want address
		reflect.ValueOf(u).Pointer(), // want address
		fmt.Sprintf("%p", u),         // want address
		fmt.Sprintf("100%%p"),
	}
}

func guarded(_ *sim.Frame, n int) int {
	if os.Getenv("A") != "" { // want environment
		fmt.Println(n)
		n++
	}
	if os.Getenv("B") != "" { // want environment
		fmt.Println(n)
		return 0
	}
	if os.Getenv("C") != "" {
		fmt.Println(n)
	}
	return n
}

func surroundings(_ *sim.Frame) []any {
	level, _ := os.ReadFile("level") // want environment
	return []any{
		level,
		os.Getenv("HARD"), // want environment
		os.Args,           // want environment
		runtime.NumCPU(),  // want environment
		runtime.GOARCH,    // want environment
	}
}
