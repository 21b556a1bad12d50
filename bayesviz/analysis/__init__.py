"""A Dataset and Settings in; out come the numbers that pages, figures and the command line share."""
