"""A parcel's last day: its sources, how a window is counted, and the catalog of shops."""
