"""The one place that gives the version. The package's metadata reads it from here."""

VERSION = "1.0.0"
