//go:build mips || mips64 || ppc64 || s390x

package packed

// Rows are hashed and encoded as they lie in memory, so a big-endian machine
// would disagree with every other. Refusing to build is better than that.
var _ int = "retick needs a little-endian processor"
