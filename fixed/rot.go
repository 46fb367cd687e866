package fixed

// Rot is a rotation, held as the cosine and sine of its angle so that applying
// it needs no trigonometry. A positive angle turns the X axis toward the Y axis.
//
// The zero value is not a rotation: start from [IdentityRot] or [RotOf].
type Rot struct{ Cos, Sin Num }

// IdentityRot returns the rotation that changes nothing.
func IdentityRot() Rot { return Rot{Cos: One()} }

// RotOf returns the rotation by an angle in radians.
func RotOf(radians Num) Rot {
	sin, cos := radians.SinCos()
	return Rot{cos, sin}
}

// RotToward returns the rotation that turns the X axis to a direction of any
// length. For the zero vector it returns [IdentityRot].
func RotToward(direction Vec) Rot {
	if direction.IsZero() {
		return IdentityRot()
	}
	unit := direction.Normalize()
	return Rot{unit.X, unit.Y}
}

// Angle returns the angle of r in radians, from -[Pi] to Pi.
func (r Rot) Angle() Num { return Atan2(r.Sin, r.Cos) }

// Dir returns the X axis turned by r.
func (r Rot) Dir() Vec { return Vec{r.Cos, r.Sin} }

// Apply returns v turned by r: (Cos*X - Sin*Y, Sin*X + Cos*Y).
func (r Rot) Apply(v Vec) Vec {
	return Vec{r.Cos.Mul(v.X).Sub(r.Sin.Mul(v.Y)), r.Sin.Mul(v.X).Add(r.Cos.Mul(v.Y))}
}

// Unapply returns v turned back by r, exactly as r.Inverse().Apply(v) does.
func (r Rot) Unapply(v Vec) Vec { return r.Inverse().Apply(v) }

// Inverse returns the rotation by the opposite angle.
func (r Rot) Inverse() Rot { return Rot{r.Cos, r.Sin.Neg()} }

// Mul returns the rotation by the sum of the two angles. Each product may
// shrink by a few steps, so a rotation that accumulates needs [Rot.Normalize].
func (r Rot) Mul(s Rot) Rot {
	turned := r.Apply(s.Dir())
	return Rot{turned.X, turned.Y}
}

// Normalize returns r at unit length. The zero value becomes [IdentityRot].
func (r Rot) Normalize() Rot { return RotToward(r.Dir()) }
