"""Getting a mailbox connected, checked and watched without anyone starting the worker."""
