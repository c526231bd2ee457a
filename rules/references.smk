# Gene sets and per-sample tables, in one form. Only those that an analysis names are fetched.
