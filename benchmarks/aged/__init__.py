"""Documents as a year of use leaves them, built in seconds. Django must be set up first."""
