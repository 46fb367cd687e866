package picture

import (
	"math"

	"github.com/retick/retick/fixed"
)

// A point is in metres with Y upward, or in pixels with Y downward.
type point struct{ x, y float64 }

func pointOf(v fixed.Vec) point { return point{v.X.Float64(), v.Y.Float64()} }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(s float64) point { return point{p.x * s, p.y * s} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }

// right returns p, in pixels, turned a quarter clockwise. For an edge of a polygon, that is outward.
func (p point) right() point { return point{-p.y, p.x} }

// unit returns p at a length of 1, or zero for zero.
func (p point) unit() point {
	if length := p.length(); length > 0 {
		return p.times(1 / length)
	}
	return point{}
}

type box struct{ low, high point }

func boxOf(b fixed.Box) box { return box{pointOf(b.Min), pointOf(b.Max)} }

// noBox holds nothing, not even the origin.
func noBox() box { return box{point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}} }

func (b box) size() point { return b.high.minus(b.low) }

func (b box) grown(by float64) box {
	return box{b.low.minus(point{by, by}), b.high.plus(point{by, by})}
}

// with returns the box grown to hold a disc.
func (b box) with(p point, radius float64) box {
	return box{
		point{min(b.low.x, p.x-radius), min(b.low.y, p.y-radius)},
		point{max(b.high.x, p.x+radius), max(b.high.y, p.y+radius)},
	}
}
