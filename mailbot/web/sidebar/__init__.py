"""All that the sidebar shows, in words, so that it needs no logic about orders. None of it is public."""
