package vet

// A summary is all that linking needs of a package. It names things by strings, and its
// fields are exported, because it travels between processes as a fact.
type summary struct {
	Path      string
	Files     []string
	Own       bool // the user can edit it
	Plays     bool // it imports sim or input
	Functions []*function
	Waivers   []waiver
}

// A function is a list of instructions, whose order means nothing.
type function struct {
	Name      string // as in "example.com/war.Unit.March"
	Label     string // as in "war.Unit.March"; empty if the compiler made it
	Params    []shape
	Captures  int
	Registers int
	Code      []instruction
	Literal   bool // it is a closure, or a method with its receiver
	Steps     bool // it is simulation code, whoever calls it
}

// A register holds what one value may point to.
type register int32

// Every function has these registers. Its parameters follow, and then what it captures.
const (
	nothing  register = iota
	typeArgs          // a box for each type that it is instantiated with
	result
	firstParam
)

// A shape is as much of a type as matters here.
type shape uint8

const (
	compound  shape = iota
	plain           // holds no pointer
	reference       // a pointer or a slice
	callable
	frameShape // *sim.Frame
	viewShape  // sim.View, *sim.World or *sim.Bot
)

type op uint8

const (
	opCopy    op = iota // Dst gets each of Args
	opField             // Dst gets the field Name of Args[0]
	opWrap              // the field Name of Dst gets Args[0]
	opAddress           // Dst points to the field Name of what Args[0] points to
	opNew               // Dst points to new memory, which may be the variable Name
	opGlobal            // Dst points to the variable Name, of the package Text
	opLoad              // Dst gets what Args[0] points to
	opStore             // what Args[0] points to gets Args[1]
	opBox               // Dst is an interface that holds Args[0], of the type Name
	opUnbox             // Dst gets what the interface Args[0] holds, if its type is Name or Name is empty
	opFunc              // Dst is the function Name, with type arguments Args[0] and captures Args[1:]
	opCall              // calls the function Name with type arguments Args[0], or else the value Args[0]
	opInvoke            // calls the method Text of the interface Args[0]
	opGeneric           // calls the method Text of a type argument, on Args[0]
	opRoot              // the function or the methods of Args[0] are simulation code
	opLend              // the function Args[0] is given the state to read
	opHazard            // the hazard Name, described by Text, decides Dst
)

type instruction struct {
	Op         op
	Dst        register
	Shape      shape // of Dst
	Args       []register
	Name, Text string
	At         Position
	Methods    []method // of a box
	Harmless   bool     // its result is a handle or only logged, or its order cannot show
	Detached   bool     // it is a go statement
}

type method struct {
	Name, Function string
	Asked          bool // the interface has it, so whoever is given the box may call it
}
