"""Feature families: choosing them, a user's own, and turning them into matrices."""
