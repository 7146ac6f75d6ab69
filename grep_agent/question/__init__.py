"""Turn what was typed into a frozen `Question`, once."""
