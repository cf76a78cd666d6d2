"""Everyday layers."""
