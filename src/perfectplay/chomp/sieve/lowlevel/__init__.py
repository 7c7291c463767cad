"""What the kernels are made of: machine operations, bit sets and ranks."""
