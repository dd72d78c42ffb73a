"""What the bot says unasked: what a digest holds, its subject, and when it goes."""
