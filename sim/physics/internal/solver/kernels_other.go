//go:build !amd64 || purego

package solver

// vectorKernels returns nil: there are none in this build.
func vectorKernels() *kernels { return nil }
