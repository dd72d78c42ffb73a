"""Words and values: the phrase files, and dates, durations and money as mail writes them."""
