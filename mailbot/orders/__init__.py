"""Facts and decisions to cards. Pure: the day is always passed in."""
