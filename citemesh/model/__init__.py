"""What all kinds of model share: their interface, their folder and their held-out estimate."""
