package fixed_test

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/retick/retick/fixed"
)

func Example() {
	gravity, tick := fixed.Must("9.75"), fixed.Ratio(1, 64)

	height, speed := fixed.Int(10), fixed.Num{}
	for range 64 {
		speed = speed.Add(gravity.Mul(tick))
		height = height.Sub(speed.Mul(tick))
	}
	fmt.Println(height, speed)
	// Output: 5.048828125 9.75
}

func ExampleParse() {
	fmt.Println(fixed.Parse("-1.25e2"))

	_, err := fixed.Parse("3e9")
	fmt.Println(errors.Is(err, fixed.ErrRange), err)
	// Output:
	// -125 <nil>
	// true fixed: "3e9" is out of range: must be at least -2147483648 and less than 2147483648
}

func ExampleNum_Div() {
	fmt.Println(fixed.Int(2).Div(fixed.Int(3)), fixed.Int(-2).Div(fixed.Int(3)))
	// Output: 0.6666666665 -0.6666666665
}

func ExampleNum_MarshalJSON() {
	text, err := json.Marshal(fixed.Vec{X: fixed.Must("0.1"), Y: fixed.Pi()})
	fmt.Println(string(text), err)
	// Output: {"X":0.1,"Y":3.1415926537} <nil>
}

func ExampleVec_Normalize() {
	// The square of this length is far beyond a Num.
	v := fixed.V(300_000_000, -400_000_000)
	fmt.Println(v.Len(), v.Normalize())
	// Output: 500000000 (0.6, -0.8)
}

func ExampleBox() {
	paddle := fixed.BoxAround(fixed.V(0, 0), fixed.V(1, 4))
	ball := fixed.BoxAround(fixed.V(2, 3), fixed.V(1, 1))
	fmt.Println(paddle.Overlaps(ball), paddle.Union(ball))
	// Output: true {(-1, -4) (3, 4)}
}

func ExampleNum_Pow() {
	fmt.Println(fixed.Int(10).Pow(fixed.Int(9)), fixed.Int(2).Pow(fixed.Half()))
	// Output: 1000000000 1.4142135624
}

func ExampleRot() {
	aim := fixed.RotOf(fixed.HalfPi())
	fmt.Println(aim.Apply(fixed.V(2, 1)), aim.Angle())
	// Output: (-1, 2) 1.5707963267
}

func ExampleRand_Derive() {
	const loot, weather = 1, 2
	match := fixed.NewRand(2024, 0)

	// However much weather is drawn, the loot is the same.
	before := match.Derive(loot)
	sky := match.Derive(weather)
	sky.Uint64()
	fmt.Println(before == match.Derive(loot))
	// Output: true
}

func ExampleRand() {
	random := fixed.NewRand(42, 54)
	saved := random
	fmt.Println(random.IntN(6), random.IntN(6), random.IntN(6))

	random = saved // a rollback
	fmt.Println(random.IntN(6), random.IntN(6), random.IntN(6))
	// Output:
	// 3 2 4
	// 3 2 4
}
