"""What several generators use: simulated data, R printouts, plots and stories."""
