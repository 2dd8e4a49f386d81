"""What the `prepare.py` scripts share: readers of public corpora, and ways to make training documents of them."""
