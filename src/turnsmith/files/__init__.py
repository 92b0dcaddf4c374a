"""Reading and writing what users keep: scenarios, rosters, journals and house rules."""
