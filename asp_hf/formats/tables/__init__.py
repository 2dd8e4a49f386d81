"""Tables, as spreadsheets and data frames save them."""
