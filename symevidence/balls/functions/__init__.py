"""Special functions on balls. A routine that cannot do well declines by returning nan."""
