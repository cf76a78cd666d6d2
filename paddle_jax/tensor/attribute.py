"""Questions about a tensor's dtype and shape."""
