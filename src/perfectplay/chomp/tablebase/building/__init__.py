"""Making a tablebase, on threads or on a cluster."""
