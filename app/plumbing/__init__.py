"""Files, tables, logs and processes. Nothing here knows of studies."""
