"""Ways to tell whether a passage is an argument, what it is about and which side it takes."""
