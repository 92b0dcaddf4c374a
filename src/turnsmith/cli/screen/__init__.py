"""The game in a terminal. It is drawn from a seat's view alone, and knows no system."""
