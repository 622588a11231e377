"""Files as historians have them, read into one stream of dated documents."""
