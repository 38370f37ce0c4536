"""A run's data as flat CSV files, alone or in an archive."""
