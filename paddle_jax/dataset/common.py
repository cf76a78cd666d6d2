"""Checksums of data files."""

from ..utils.download import digest as md5file

__all__ = ["md5file"]
