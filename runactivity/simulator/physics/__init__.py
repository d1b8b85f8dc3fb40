"""Forces and air, in kernels over arrays of vehicles."""
