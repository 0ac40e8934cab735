"""The one authority: SQL tables, the change log, the jobs and the original files."""
