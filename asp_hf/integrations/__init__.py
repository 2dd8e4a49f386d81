"""What joins our results to other libraries and tasks."""
