"""The order in which bases are solved, and the threads that solve them."""
