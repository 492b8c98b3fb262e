"""Small tools that know nothing of tables or races: errors, text, files, arrays and charts."""
