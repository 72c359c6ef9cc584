"""Many ads: processes, resuming, duplicates, data frames and Spark."""
