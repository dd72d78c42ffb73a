"""A model, optional: it proposes what the rules could not read, and the evidence check decides."""
