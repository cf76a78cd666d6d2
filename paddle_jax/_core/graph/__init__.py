"""Recording ops once on placeholders, and running them many times."""
