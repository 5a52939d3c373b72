"""What an act is, who may do and undo one, and what stands out in a run."""
