"""See why the Gaussian Bayes classifier decides as it does. The public API is `bayesviz.core`."""
