"""Tables, transactions and queries. All SQL lives here."""
