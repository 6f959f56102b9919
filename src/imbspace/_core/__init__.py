"""The string space, on integer codes only: packing, distance, search and alignment."""
