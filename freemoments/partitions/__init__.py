"""Non-crossing partitions, their lattice, and annular non-crossing permutations."""
