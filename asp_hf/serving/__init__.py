"""Running a model for long: runs that can be resumed, Parquet in and out, and the HTTP server."""
