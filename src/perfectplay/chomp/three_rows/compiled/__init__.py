"""The method as compiled kernels, in memory that grows only in step with the third row."""
