"""A parcel's last day: the candidates, their precedence, and the reasons in words. Start at precedence.py."""
