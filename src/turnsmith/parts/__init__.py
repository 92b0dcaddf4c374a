"""What several systems share. House rules may use these too."""
