"""The experiment of Daumé's "Joint Inference is not Always Optimal": tagging and chunking CoNLL-2000."""
