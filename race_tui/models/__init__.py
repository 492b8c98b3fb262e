"""Model families and the pools that race."""
