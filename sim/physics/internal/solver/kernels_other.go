package solver

func kernelsFor(bool) *kernels { return &portable }
