"""Results out, in the formats that other programs read."""
