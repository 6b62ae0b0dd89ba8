"""What a build delivers: its archive of outputs, what its binaries need, and the checks of both."""
