"""The one part of ml that talks to the database: export and write-back."""
