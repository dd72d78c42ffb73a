"""Mail on disk: finding its files, and reading each as a stream."""
