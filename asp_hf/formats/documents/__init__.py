"""PDF, Word, HTML and mail, through the libraries of the extra `documents`. Each file is one document."""
