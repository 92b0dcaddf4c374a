"""Write a turn-order rule once. Play it, replay it, solve it and playtest it from that one text."""
