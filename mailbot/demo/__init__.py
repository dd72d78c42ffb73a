"""`mailbot demo`: the real worker in an invented mailbox."""
