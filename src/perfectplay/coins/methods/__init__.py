"""The linear and the quadratic method. A plain module is the twin of its `_kernel` and `_numpy`."""
