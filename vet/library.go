package vet

import (
	"slices"
	"strings"
)

// callHazard says what is wrong with calling a function of the standard library.
func callHazard(name string) (Hazard, string) {
	pkg, member := splitName(name)
	is := func(members ...string) bool { return slices.Contains(members, member) }
	short := shortName(name)
	switch {
	case pkg == "maps" && is("Keys", "Values", "All"), pkg == "reflect" && is("Value.MapKeys", "Value.MapRange"), name == "sync.Map.Range":
		return mapOrder, short + " goes through a map, whose order is random"
	case isSort(name):
		return unstable, short + " leaves ties in an order that can change with the version of Go"
	case pkg == "time" && is("Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"),
		pkg == "context" && is("WithTimeout", "WithDeadline"):
		return clock, short + " uses the clock, which differs between peers and after a rollback"
	case pkg == "crypto/rand", hasPrefix(pkg, "math/rand") && !strings.Contains(member, ".") && !hasPrefix(member, "New"):
		return random, short + " draws from a generator that is seeded anew in each process"
	case pkg == "hash/maphash":
		return mapHash, short + " hashes differently in each process"
	case pkg == "math" && !is("Inf", "IsInf", "IsNaN", "Signbit"), pkg == "math/cmplx",
		hasPrefix(pkg, "math/rand") && is("Rand.NormFloat64", "Rand.ExpFloat64"):
		return float, short + " computes with floats, whose results can differ between platforms"
	case pkg == "math/bits" && is("LeadingZeros", "Reverse", "ReverseBytes", "RotateLeft", "Add", "Sub", "Mul", "Div"),
		hasPrefix(pkg, "math/rand") && is("Rand.Int", "Rand.Uint"):
		return intWidth, short + " depends on the width of int"
	case pkg == "reflect" && is("Value.Pointer", "Value.UnsafePointer", "Value.UnsafeAddr", "Type.Size", "Type.Align"):
		return address, short + " shows addresses or padding, which differ between machines"
	case pkg == "sync" && hasPrefix(member, "WaitGroup.Go", "Cond."), pkg == "reflect" && is("Select"), name == "runtime.Gosched":
		return goroutine, short + " depends on the scheduler"
	case pkg == "sync" && hasPrefix(member, "Once.", "Pool.", "Map."), pkg == "sync/atomic":
		return shared, short + " keeps state that no rollback restores"
	case readsEnvironment(pkg, member):
		return environment, short + " depends on the machine or the process"
	}
	return "", ""
}

func readsEnvironment(pkg, member string) bool {
	switch pkg {
	case "os":
		return !hasPrefix(member, "Exit", "Is", "File.Write", "File.Sync")
	case "runtime":
		return !hasPrefix(member, "KeepAlive", "GC", "Error.")
	case "path/filepath":
		return hasPrefix(member, "Abs", "Glob", "Walk", "EvalSymlinks")
	case "time":
		return hasPrefix(member, "LoadLocation", "Time.Local")
	case "fmt":
		return hasPrefix(member, "Scan")
	case "io/ioutil":
		return hasPrefix(member, "ReadFile", "ReadDir")
	}
	return slices.Contains([]string{"flag", "net", "net/http", "os/exec", "os/user", "syscall", "weak"}, pkg)
}

// variableHazard says what is wrong with reading a variable of the standard library.
func variableHazard(name string) (Hazard, string) {
	switch name {
	case "crypto/rand.Reader":
		return random, "rand.Reader gives each process different bytes"
	case "os.Args", "os.Stdin", "time.Local":
		return environment, name + " depends on the machine or the process"
	}
	return "", ""
}

// writers lists the functions that write through an argument, by the start of their names.
// The first match counts, and -1 is for an exception.
var writers = []struct {
	argument int
	prefixes []string
}{
	{-1, []string{"slices.Sorted", "sort.SliceIsSorted", "sort.IntsAre", "sort.StringsAre", "sort.IntSlice.Search", "sort.StringSlice.Search",
		engine + "sim.List.Len", engine + "sim.List.Cap"}},
	{0, []string{
		"slices.Sort", "slices.Reverse", "slices.Delete", "slices.Insert", "slices.Replace", "slices.Compact",
		"sort.Slice", "sort.Ints", "sort.Strings", "sort.Float64s", "sort.Sort", "sort.Stable", "sort.IntSlice.Sort", "sort.StringSlice.Sort",
		"maps.Copy", "maps.Insert", "maps.DeleteFunc",
		"strings.Builder.Write", "strings.Builder.Reset", "bytes.Buffer.Write", "bytes.Buffer.Read", "bytes.Buffer.Reset", "bytes.Buffer.Truncate",
		"container/list.List.Push", "container/list.List.Insert", "container/list.List.Move", "container/list.List.Remove", "container/list.List.Init",
		"math/rand.Rand.", "math/rand.Source.", "math/rand/v2.Rand.", "math/rand/v2.PCG.", "math/rand/v2.ChaCha8.", "hash.Hash.Reset", "io.Writer.Write",
		"math/big.Int.Set", "math/big.Int.Add", "math/big.Int.Sub", "math/big.Int.Mul",
		engine + "fixed.Rand.", engine + "sim.List.", engine + "sim.String.", engine + "sim.Timer.", engine + "sim/anim.Player.", engine + "sim/physics.Body.",
	}},
	{1, []string{"encoding/json.Unmarshal", "encoding/json.Decoder.Decode", "io.ReadFull", "encoding/binary.littleEndian.Put", "encoding/binary.bigEndian.Put"}},
	{3, []string{engine + "sim/physics.Space.Move"}},
}

// writtenArgument returns the argument that a function writes through, or -1.
func writtenArgument(name string) int {
	if hasPrefix(name, "flag.") && strings.HasSuffix(name, "Var") {
		return strings.Count(name, ".") - 1 // after the receiver, if there is one
	}
	for _, w := range writers {
		if hasPrefix(name, w.prefixes...) {
			return w.argument
		}
	}
	return -1
}
