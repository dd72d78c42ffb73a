"""Cards in words, as digests, answers, the terminal and the sidebar all show them."""
