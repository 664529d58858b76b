"""The names of the files in an experiment's folder that several parts of dyadflow read."""

CONFIG, METRICS, REPORT = "config.yaml", "metrics.json", "report.html"
CODED, HELD_OUT, PREDICTED = "coded.csv", "events.csv", "predictions.csv"
SCANNED, SCANNED_TOTALS = "scanned.csv", "scanned.totals.csv"
PEOPLE_FILE, PAIRS_FILE, ASSUMED = "people.h5", "pairs.h5", "assumed.txt"
