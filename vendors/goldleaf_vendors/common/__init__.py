"""What the hosted vendors' adapters share."""
