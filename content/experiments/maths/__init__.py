"""The mathematics of the experiments: arrays in, values out."""
