"""Pictures of Chomp."""
