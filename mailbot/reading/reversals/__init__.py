"""What a cancellation, a return or a refund says: of which items, which money, and how long it takes."""
