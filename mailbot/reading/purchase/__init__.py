"""What was bought, and for how much. The other modules propose; `resolver.py` chooses, by `weights.py`."""
