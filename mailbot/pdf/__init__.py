"""Opening PDFs in a child process, for the mail that needs them."""
