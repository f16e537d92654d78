"""Everything approximate: densities, the BABP denoiser, and simulation."""
