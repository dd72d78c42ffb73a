"""The grammar of replies in plain words. It knows nothing of orders."""
