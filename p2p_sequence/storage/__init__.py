"""The data folder: keys, journals, records and what is remembered."""
