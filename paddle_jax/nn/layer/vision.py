"""Pixel shuffles as layers."""

from .. import functional as F
from .wrapping import function_layer

PixelShuffle = function_layer("PixelShuffle", F.pixel_shuffle)
PixelUnshuffle = function_layer("PixelUnshuffle", F.pixel_unshuffle)
ChannelShuffle = function_layer("ChannelShuffle", F.channel_shuffle)
