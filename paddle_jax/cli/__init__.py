"""The ways in: the command line and the `paddle` import alias."""
