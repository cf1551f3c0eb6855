"""Results as files to pass on: CSV, JUnit XML and one HTML page. Users' text stays text in each."""
