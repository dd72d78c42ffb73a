"""Talking to mail servers: IMAP with Gmail's dialect, SMTP and OAuth. It knows nothing of orders."""
