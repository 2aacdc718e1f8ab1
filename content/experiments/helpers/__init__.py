"""What several experiments share in reading their inputs and shaping their results."""
