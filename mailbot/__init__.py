"""Return Watch: one card per order, every deadline with its evidence, never a date later than the true one."""
