"""The Layer class."""
