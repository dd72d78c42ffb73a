"""What the invoice in a PDF adds to its mail."""
