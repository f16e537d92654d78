"""Laws, their transforms and convolutions, and polynomials in free variables."""
